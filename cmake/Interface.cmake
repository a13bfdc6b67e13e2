# Defines tiezip::tiezip: the libraries, and an object that tells them where the shipped specs and the MPI
# module are, since a user's program may lie anywhere. GLOBAL may follow the prefix.
function(tiezip_add_interface prefix)
  set(source "${CMAKE_BINARY_DIR}/CMakeFiles/tiezip_prefix.cpp")
  if(NOT TARGET tiezip_prefix)
    file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
namespace tiezip {
const char* linked_prefix();
const char* linked_prefix() { return R"prefix(@prefix@)prefix"; }
}
]])
    add_library(tiezip_prefix OBJECT "${source}")
    set_target_properties(tiezip_prefix PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_features(tiezip_prefix PRIVATE cxx_std_11)
  endif()
  add_library(tiezip::tiezip INTERFACE IMPORTED ${ARGN})
  add_dependencies(tiezip::tiezip tiezip_prefix)
  # As an object it reaches the program even through a static library of the user's.
  target_link_libraries(tiezip::tiezip INTERFACE $<TARGET_OBJECTS:tiezip_prefix> tiezip::workspace)
endfunction()
