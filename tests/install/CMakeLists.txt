# These try the product as it is shipped, which is never with a sanitizer.
if(FOBRX_SANITIZE OR NOT FOBRX_INSTALL)
  return()
endif()
get_property(gnuradio_python GLOBAL PROPERTY FOBRX_GNURADIO_PYTHON)
fobrx_add_python_tests(${Python3_EXECUTABLE} FOBRX_GNURADIO_PYTHON=${gnuradio_python}
                       FOBRX_SYSTEM_PYTHON=${FOBRX_SYSTEM_PYTHON}
                       FOBRX_VERSION=${PROJECT_VERSION} CC=${CMAKE_C_COMPILER})
