fobrx_add_python_tests(${FOBRX_SYSTEM_PYTHON})
