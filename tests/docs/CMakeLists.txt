fobrx_add_python_tests(${Python3_EXECUTABLE})
