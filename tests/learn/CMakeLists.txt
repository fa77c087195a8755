fobrx_add_tests(fobrx_learn fobrx_hearing fobrx_generator)
fobrx_add_python_tests(${Python3_EXECUTABLE})
