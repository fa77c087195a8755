file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(fobrx_events STATIC ${sources})
target_link_libraries(fobrx_events PUBLIC fobrx_core PkgConfig::JANSSON)
