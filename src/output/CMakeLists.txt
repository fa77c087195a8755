pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(fobrx_output STATIC ${sources})
set_target_properties(fobrx_output PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_link_libraries(fobrx_output PUBLIC fobrx_core PkgConfig::JANSSON)

add_subdirectory(delivery)
add_subdirectory(subscribers)
