# Compiles the sources of a folder as one: always for the tests and the workbench, whose time goes in the headers of
# Catch2 and Qt, and for the other layers with CMAKE_UNITY_BUILD. Include this after the targets are made.

# The names that a source declares in its unnamed namespaces. clang-format starts each on a line of its own.
function(tiezip_private_names source result)
  file(READ ${source} text)
  string(REGEX REPLACE "[][;(={:]" "@" text "${text}")
  string(REGEX MATCH "\nnamespace @\n.*\n}  // namespace\n" text "${text}")
  string(REGEX MATCHALL "\n[A-Za-z@][^\n]*" lines "${text}")
  list(FILTER lines EXCLUDE REGEX "^\n(namespace|using namespace|using enum|using [A-Za-z_]+@@|template|TEST_CASE)")
  list(TRANSFORM lines REPLACE "@@" "")
  list(TRANSFORM lines REPLACE "@.*" "")
  list(TRANSFORM lines REPLACE "^.*[^A-Za-z0-9_]([A-Za-z0-9_]+) *$" "\\1")
  list(FILTER lines INCLUDE REGEX "^[A-Za-z0-9_]+$")
  set(${result} ${lines} PARENT_SCOPE)
endfunction()

# Two sources that use one private name go to different groups, and one that defines a macro stays alone.
function(tiezip_group_sources target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  # GCC takes an included source for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    file(STRINGS ${source} macros REGEX "^#define")
    get_source_file_property(grouped ${source} TARGET_DIRECTORY ${target} UNITY_GROUP)
    if(macros OR grouped)
      continue()
    endif()
    tiezip_private_names(${source} names)
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${source})
    list(JOIN names "|" pattern)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    while(pattern AND "${taken_${group}};" MATCHES ";(${pattern});")
      string(APPEND group _)
    endwhile()
    string(APPEND taken_${group} ";${names}")
    set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
    # Little of the tests' time goes in these, and they compile several times as fast unoptimised.
    if(TIEZIP_SANITIZE AND path MATCHES "^(cli|workspace|gui|prover/export|exec/(export|native|mpi))/")
      get_target_property(binary ${target} BINARY_DIR)
      set_source_files_properties(${binary}/CMakeFiles/${target}.dir/Unity/unity_${group}_cxx.cxx
        TARGET_DIRECTORY ${target} PROPERTIES COMPILE_OPTIONS -O0)
    endif()
  endforeach()
endfunction()

function(tiezip_group_folder folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    if(target MATCHES "^([a-z]+_tests|tiezip_gui)$"
       OR (CMAKE_UNITY_BUILD AND target MATCHES "^tiezip(_rewriter|_prover|_exec|_workspace)?$"))
      tiezip_group_sources(${target})
    else()
      set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
    endif()
  endforeach()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(inner IN LISTS folders)
    tiezip_group_folder(${inner})
  endforeach()
endfunction()

tiezip_group_folder(${PROJECT_SOURCE_DIR})
