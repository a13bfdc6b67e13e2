file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tiezip ${sources})
target_compile_definitions(tiezip PRIVATE TIEZIP_VERSION="${PROJECT_VERSION}")
target_link_libraries(tiezip PRIVATE tiezip::workspace CLI11::CLI11 nlohmann_json::nlohmann_json)
