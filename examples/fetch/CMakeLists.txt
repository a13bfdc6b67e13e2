cmake_minimum_required(VERSION 3.22)
project(fetch_example C CXX)

set(TIEZIP_URL "" CACHE STRING "The git URL of tiezip")
include(FetchContent)
FetchContent_Declare(tiezip GIT_REPOSITORY "${TIEZIP_URL}" GIT_TAG main)
FetchContent_MakeAvailable(tiezip)

add_executable(check_and_run ../library/main.cpp)
target_link_libraries(check_and_run PRIVATE tiezip::tiezip)

tiezip_add_kernel(fft SPEC ../kernel/signal.pwl FUNCTION fft LEVEL 4 TYPE c128)
tiezip_add_kernel(totals SPEC ../kernel/signal.pwl FUNCTION "lf (+) 0" LEVEL 2 TYPE i64)
add_executable(spectrum ../kernel/main.c)
target_link_libraries(spectrum PRIVATE fft totals)
