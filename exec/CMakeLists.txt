tiezip_layer(exec)
target_link_libraries(tiezip_exec PUBLIC tiezip::prover PRIVATE Boost::filesystem ${CMAKE_DL_LIBS})
