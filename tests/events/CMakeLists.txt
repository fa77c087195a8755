fobrx_add_tests(fobrx_cli fobrx_generator)
fobrx_add_python_tests(${Python3_EXECUTABLE})
