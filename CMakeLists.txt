cmake_minimum_required(VERSION 3.22)
project(tiezip VERSION 0.1.0 LANGUAGES CXX)

option(TIEZIP_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TIEZIP_BENCH "Build the benchmarks, which need their peers installed" OFF)
option(TIEZIP_WERROR "Treat compiler warnings as errors" OFF)
set(TIEZIP_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(rewriter)
add_subdirectory(prover)
add_subdirectory(exec)
add_subdirectory(workspace)
add_subdirectory(cli)

if(TIEZIP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TIEZIP_BENCH)
  add_subdirectory(bench)
endif()
