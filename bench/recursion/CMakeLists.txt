add_executable(tiezip_bench_recursion main.cpp peers.cpp)
target_link_libraries(tiezip_bench_recursion PRIVATE tiezip::workspace)
target_compile_definitions(tiezip_bench_recursion PRIVATE TIEZIP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_source_files_properties(peers.cpp PROPERTIES COMPILE_OPTIONS "-O3;-march=native")
