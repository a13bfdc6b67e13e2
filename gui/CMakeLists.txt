file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(tiezip_gui STATIC ${sources})
add_library(tiezip::gui ALIAS tiezip_gui)
set_target_properties(tiezip_gui PROPERTIES AUTOMOC ON)
target_link_libraries(tiezip_gui PUBLIC tiezip::workspace Qt6::Widgets Qt6::Svg)
# Qt's macros `signals`, `slots` and `emit` would capture names in the other layers.
target_compile_definitions(tiezip_gui PUBLIC QT_NO_KEYWORDS PRIVATE TIEZIP_VERSION="${PROJECT_VERSION}")
# The time goes in Qt and in the other layers, so more optimisation here only slows the build.
target_compile_options(tiezip_gui PRIVATE -O1)

add_executable(tiezip-gui main.cpp)
target_link_libraries(tiezip-gui PRIVATE tiezip::gui)
