add_executable(tiezip_bench_rewriting main.cpp)
tiezip_embed(tiezip_bench_rewriting powerlists.maude)
target_link_libraries(tiezip_bench_rewriting PRIVATE tiezip::workspace Boost::filesystem)
