pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3 fftw3f)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tiezip_bench ${sources})
target_link_libraries(tiezip_bench PRIVATE tiezip::workspace CLI11::CLI11 PkgConfig::FFTW)
target_compile_definitions(tiezip_bench PRIVATE TIEZIP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_source_files_properties(plain_loops.cpp PROPERTIES COMPILE_OPTIONS "-O3;-march=native")
