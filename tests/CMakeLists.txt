find_package(Catch2 REQUIRED)
set(TIEZIP_TEST_CACHE ${PROJECT_BINARY_DIR}/test-cache CACHE PATH "tiezip's cache during the tests")

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(tiezip_test_support STATIC ${support})
target_link_libraries(tiezip_test_support
  PUBLIC tiezip::workspace Catch2::Catch2 nlohmann_json::nlohmann_json PRIVATE Boost::filesystem)
target_compile_definitions(tiezip_test_support PRIVATE
  TIEZIP_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TIEZIP_PROGRAM="$<TARGET_FILE:tiezip>")
# The tests' own code is not where their time goes, and it compiles three times as fast unoptimised.
target_compile_options(tiezip_test_support PUBLIC -O0)

# One program for each folder of tests.
foreach(folder rewriter prover exec native workspace cli)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE tiezip_test_support)
    add_test(NAME ${folder} COMMAND ${folder}_tests "~[heavy]~[.]")
    set_tests_properties(${folder} PROPERTIES ENVIRONMENT TIEZIP_CACHE=${TIEZIP_TEST_CACHE})
  endif()
endforeach()
# These take many minutes under the sanitizers.
foreach(folder exec workspace cli)
  add_test(NAME ${folder}_heavy COMMAND ${folder}_tests "[heavy]")
  set_tests_properties(${folder}_heavy PROPERTIES ENVIRONMENT TIEZIP_CACHE=${TIEZIP_TEST_CACHE})
endforeach()
# The longest start first, so that none runs on alone at the end.
set_tests_properties(cli workspace PROPERTIES COST 100)
if(TARGET tiezip_gui)
  file(GLOB sources CONFIGURE_DEPENDS gui/*.cpp)
  add_executable(gui_tests ${sources})
  target_link_libraries(gui_tests PRIVATE tiezip_test_support tiezip::gui Qt6::Test)
  add_dependencies(gui_tests tiezip tiezip-gui)
  add_test(NAME gui COMMAND gui_tests)
  # They run in a locale with a decimal comma, which must change nothing.
  add_test(NAME german_locale COMMAND localedef -i de_DE -f UTF-8 ${CMAKE_CURRENT_BINARY_DIR}/de_DE.UTF-8)
  set_tests_properties(german_locale PROPERTIES FIXTURES_SETUP german)
  set_tests_properties(gui PROPERTIES FIXTURES_REQUIRED german ENVIRONMENT
    "TIEZIP_CACHE=${TIEZIP_TEST_CACHE};LOCPATH=${CMAKE_CURRENT_BINARY_DIR};LC_ALL=de_DE.UTF-8")
endif()
if(TARGET cli_tests)
  add_dependencies(cli_tests tiezip)
  target_compile_definitions(cli_tests PRIVATE $<$<TARGET_EXISTS:tiezip_mpi>:TIEZIP_HAS_MPI>)
endif()

add_test(NAME manual COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/docs/manual_test.py)
set_tests_properties(manual PROPERTIES ENVIRONMENT TIEZIP_CACHE=${TIEZIP_TEST_CACHE}
  ENVIRONMENT_MODIFICATION PATH=path_list_prepend:$<TARGET_FILE_DIR:tiezip>)

# The threaded tests under ThreadSanitizer. Only the code that their threads run is compiled again, and takes
# the place of its twin in the libraries.
set(threaded exec/cube/*.cpp exec/tree/*.cpp exec/data/column.cpp exec/data/table.cpp
  rewriter/base/*.cpp rewriter/numbers/*.cpp rewriter/values/*.cpp
  rewriter/fp/object.cpp rewriter/fp/primitives.cpp rewriter/fp/evaluator.cpp prover/guarantees/fp_associativity.cpp
  tests/exec/tree_test.cpp tests/exec/cube_test.cpp tests/exec/schedule_test.cpp tests/exec/random_plan*.cpp)
list(TRANSFORM threaded PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB sources CONFIGURE_DEPENDS ${threaded})
add_executable(threads_tests EXCLUDE_FROM_ALL ${sources})
target_link_libraries(threads_tests PRIVATE tiezip_test_support)
target_compile_options(threads_tests PRIVATE -fsanitize=thread -g1)
target_link_options(threads_tests PRIVATE -fsanitize=thread)
set_target_properties(threads_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

if(TIEZIP_FUZZ)
  add_subdirectory(fuzz)
endif()
