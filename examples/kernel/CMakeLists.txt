cmake_minimum_required(VERSION 3.22)
project(kernel_example C)

find_package(tiezip 0.1 REQUIRED COMPONENTS kernels)
tiezip_add_kernel(fft SPEC signal.pwl FUNCTION fft LEVEL 4 TYPE c128)
tiezip_add_kernel(totals SPEC signal.pwl FUNCTION "lf (+) 0" LEVEL 2 TYPE i64)

add_executable(spectrum main.c)
target_link_libraries(spectrum PRIVATE fft totals)
