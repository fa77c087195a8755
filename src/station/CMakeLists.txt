file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(fobrx_station STATIC ${sources})
target_link_libraries(fobrx_station PUBLIC fobrx_sources fobrx_events)
