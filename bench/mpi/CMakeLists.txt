set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_library(FFTW_MPI fftw3_mpi REQUIRED)

add_executable(tiezip_bench_mpi main.cpp)
target_link_libraries(tiezip_bench_mpi PRIVATE tiezip::workspace ${FFTW_MPI} fftw3 MPI::MPI_CXX)
add_dependencies(tiezip_bench_mpi tiezip_mpi)
