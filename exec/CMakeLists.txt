tiezip_layer(exec)
target_link_libraries(tiezip_exec PUBLIC tiezip::prover PRIVATE Boost::filesystem nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
foreach(part copies transport program)
  tiezip_embed(tiezip_exec mpi/runtime/${part}.hpp)
endforeach()

# All that calls MPI is in one module, which only the MPI engine loads.
set_source_files_properties(mpi/module/world.cpp PROPERTIES HEADER_FILE_ONLY ON)
if(TIEZIP_MPI)
  add_subdirectory(mpi/module)
endif()
