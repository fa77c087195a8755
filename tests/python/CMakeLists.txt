# Python is not instrumented, so ASan's runtime has to be loaded first. Python leaks by design.
if(FOBRX_SANITIZE MATCHES "address" AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so OUTPUT_VARIABLE runtime
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  fobrx_add_python_tests(${FOBRX_SYSTEM_PYTHON} LD_PRELOAD=${runtime} ASAN_OPTIONS=detect_leaks=0)
elseif(NOT FOBRX_SANITIZE)
  fobrx_add_python_tests(${FOBRX_SYSTEM_PYTHON})
endif()
