file(GLOB sources CONFIGURE_DEPENDS *.c ../pulses/*.c)
add_library(fobrx_subscribers STATIC ${sources})
target_link_libraries(fobrx_subscribers PUBLIC fobrx_station fobrx_output fobrx_delivery)
