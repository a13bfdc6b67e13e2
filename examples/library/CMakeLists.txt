cmake_minimum_required(VERSION 3.22)
project(library_example CXX)

find_package(tiezip 0.1 REQUIRED)

add_executable(check_and_run main.cpp)
target_link_libraries(check_and_run PRIVATE tiezip::tiezip)
