add_library(fobrx_presses STATIC presses.c)
target_link_libraries(fobrx_presses PUBLIC fobrx_hearing PkgConfig::CMOCKA)

fobrx_add_tests(fobrx_presses)
