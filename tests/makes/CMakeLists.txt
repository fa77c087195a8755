add_library(fobrx_senders STATIC air.c file_sender.c fixed_senders.c rolling_senders.c sender.c)
target_link_libraries(fobrx_senders PUBLIC fobrx_hearing)

fobrx_add_tests(fobrx_senders)
target_link_libraries(makes_field_places PRIVATE fobrx_inspect)
fobrx_add_python_tests(${FOBRX_SYSTEM_PYTHON})
set_tests_properties(makes_recordings PROPERTIES SKIP_RETURN_CODE 77)
