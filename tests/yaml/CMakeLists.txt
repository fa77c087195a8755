fobrx_add_tests()
