add_library(fobrx_presses STATIC presses.c remotes.c verdict.c)
target_link_libraries(fobrx_presses PUBLIC fobrx_hearing PkgConfig::CMOCKA)

fobrx_add_tests(fobrx_presses)
target_link_options(receiver_memory PRIVATE
                    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc)
