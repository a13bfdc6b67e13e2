tiezip_layer(exec)
target_link_libraries(tiezip_exec PUBLIC tiezip::prover PRIVATE Boost::filesystem ${CMAKE_DL_LIBS})

# All that calls MPI is in one module, which only the MPI engine loads.
set_source_files_properties(mpi/module/world.cpp PROPERTIES HEADER_FILE_ONLY ON)
add_subdirectory(mpi/module)
