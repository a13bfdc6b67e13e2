set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  add_library(tiezip_mpi MODULE world.cpp)
  target_include_directories(tiezip_mpi PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(tiezip_mpi PRIVATE MPI::MPI_CXX)
  set_target_properties(tiezip_mpi PROPERTIES
    PREFIX "" OUTPUT_NAME mpi LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tiezip)
endif()
