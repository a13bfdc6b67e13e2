# tiezip_add_kernel(<target> SPEC <file> FUNCTION <fn> LEVEL <n> [TYPE <type>]
#                   [NAME <name>] [ARCH <march>] [TUNE <seconds>] [PROVED | NO_VERIFY])
#
# A static library that computes one function of a spec, with the C header <name>.h. See docs/install.md.
function(tiezip_add_kernel target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PROVED;NO_VERIFY" "SPEC;FUNCTION;LEVEL;TYPE;NAME;ARCH;TUNE" "")
  _tiezip_check_kernel_arguments(${target})
  if(NOT DEFINED arg_NAME)
    string(MAKE_C_IDENTIFIER ${target} arg_NAME)
  endif()
  cmake_path(ABSOLUTE_PATH arg_SPEC NORMALIZE OUTPUT_VARIABLE spec)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/tiezip_kernels/${target}")
  set(stem "${folder}/${arg_NAME}")

  set(verify $<TARGET_FILE:tiezip::program> verify "${spec}")
  if(arg_NO_VERIFY)
    set(verify "")
  elseif(NOT arg_PROVED)
    # Exit 3 says that nothing is false, though something is not proved.
    list(PREPEND verify sh -c [["$@" || test $? = 3]] sh)
  endif()
  set(options -n ${arg_LEVEL} --name ${arg_NAME})
  if(DEFINED arg_TYPE)
    list(APPEND options --type "${arg_TYPE}")
  endif()
  if(DEFINED arg_TUNE)
    list(APPEND options --tune ${arg_TUNE})
  endif()
  add_custom_command(
    OUTPUT "${stem}.cpp" "${stem}.h"
    COMMAND ${verify}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND tiezip::program export schedule ${options} --format cpp -o "${stem}.cpp" --depfile "${stem}.d"
            -- "${spec}" "${arg_FUNCTION}"
    DEPENDS tiezip::program "${spec}"
    DEPFILE "${stem}.d"
    COMMENT "Exporting the kernel ${target}"
    VERBATIM)

  add_library(${target} STATIC "${stem}.cpp" "${stem}.h")
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  _tiezip_set_kernel_flags(${target} "${arg_ARCH}")
endfunction()

function(_tiezip_check_kernel_arguments target)
  set(call "tiezip_add_kernel(${target})")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${call} does not take `${arg_UNPARSED_ARGUMENTS}`. Put a FUNCTION of several words in quotes.")
  endif()
  foreach(keyword SPEC FUNCTION LEVEL ${arg_KEYWORDS_MISSING_VALUES})
    if("${arg_${keyword}}" STREQUAL "")
      message(FATAL_ERROR "${call} needs a value for ${keyword}.")
    endif()
  endforeach()
  if(arg_PROVED AND arg_NO_VERIFY)
    message(FATAL_ERROR "${call} cannot take both PROVED and NO_VERIFY.")
  endif()
  if(NOT CMAKE_CXX_COMPILER_LOADED)
    message(FATAL_ERROR "${call} compiles C++. Add CXX to the languages of your top project().")
  endif()
endfunction()

# The native engine's flags. They follow the project's own, and so win.
function(_tiezip_set_kernel_flags target architecture)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_features(${target} PRIVATE cxx_std_17)
  target_compile_options(${target} PRIVATE
    "SHELL:-O2 -fno-fast-math -fno-math-errno -ffp-contract=fast -fno-exceptions -w")

  string(TOUPPER "${CMAKE_BUILD_TYPE}" configuration)
  get_directory_property(options COMPILE_OPTIONS)
  if(architecture)
    target_compile_options(${target} PRIVATE -march=${architecture})
  elseif(NOT CMAKE_CROSSCOMPILING
         AND NOT "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${configuration}} ${options}" MATCHES "-m(arch|cpu)=")
    target_compile_options(${target} PRIVATE -march=native)
  endif()

  find_package(OpenMP QUIET COMPONENTS CXX)
  if(OpenMP_CXX_FOUND)
    target_link_libraries(${target} PRIVATE OpenMP::OpenMP_CXX)
  else()
    message(STATUS "OpenMP is not found, so the kernel ${target} runs on one thread")
  endif()
endfunction()
