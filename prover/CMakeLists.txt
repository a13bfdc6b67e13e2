tiezip_layer(prover)
target_link_libraries(tiezip_prover PUBLIC tiezip::rewriter PRIVATE PkgConfig::Z3 nlohmann_json::nlohmann_json)
