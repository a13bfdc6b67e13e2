tiezip_layer(workspace)
target_link_libraries(tiezip_workspace PUBLIC tiezip::exec PRIVATE nlohmann_json::nlohmann_json PkgConfig::TIEZIP_UTF8PROC)

# The shipped specs stand beside the program, as they do once installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/tiezip)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/library ${PROJECT_BINARY_DIR}/share/tiezip/library SYMBOLIC)
