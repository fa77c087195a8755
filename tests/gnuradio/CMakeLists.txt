get_property(python GLOBAL PROPERTY FOBRX_GNURADIO_PYTHON)
# TSan cannot follow the uninstrumented scheduler.
if(NOT python OR FOBRX_SANITIZE MATCHES "thread")
  return()
endif()

# GNU Radio keeps its preferences and caches in the home folder.
set(environment HOME=${CMAKE_CURRENT_BINARY_DIR} GRC_BLOCKS_PATH=${PROJECT_SOURCE_DIR}/src/gnuradio/grc
                GR_CONF_CONTROLPORT_ON=False)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/.gnuradio/prefs)
if(FOBRX_SANITIZE MATCHES "address")
  # Python is not instrumented, so the runtime has to be loaded first. Python leaks by design.
  foreach(library libasan.so libstdc++.so)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${library} OUTPUT_VARIABLE path
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
    string(APPEND preload "${path}:")
  endforeach()
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    message(STATUS "The GNU Radio tests run under ASan only with GCC")
    return()
  endif()
  list(APPEND environment LD_PRELOAD=${preload} ASAN_OPTIONS=detect_leaks=0)
endif()
fobrx_add_python_tests(${python} ${environment})
set_tests_properties(gnuradio_recordings PROPERTIES SKIP_RETURN_CODE 77)
