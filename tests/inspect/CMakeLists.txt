get_property(has_cairo GLOBAL PROPERTY FOBRX_HAS_CAIRO)
fobrx_add_tests(fobrx_inspect fobrx_generator)
fobrx_add_python_tests(${Python3_EXECUTABLE} FOBRX_HAS_CAIRO=${has_cairo}
  LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0)
