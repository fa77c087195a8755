add_library(fobrx_hearing STATIC hearing.c)
target_link_libraries(fobrx_hearing PUBLIC fobrx_generator fobrx_core)
