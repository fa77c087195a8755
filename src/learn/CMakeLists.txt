file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(fobrx_learn STATIC ${sources})
target_link_libraries(fobrx_learn PUBLIC fobrx_inspect fobrx_station)
