enable_language(CXX)
add_subdirectory(fakes)

fobrx_add_tests(fobrx_cli fobrx_generator)
set_tests_properties(live_ring live_outbox PROPERTIES LABELS threads)

# Everything that the tests labelled "threads" need.
add_custom_target(live_tests DEPENDS fobrx fobrx-generate fake_libusb fake_blog_fork fake_soapy
                                     live_ring live_outbox)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
if(NOT TARGET PkgConfig::MOSQUITTO)
  list(FILTER scripts EXCLUDE REGEX "/test_mqtt[^/]*$")
elseif(FOBRX_SANITIZE)
  # It waits ten real seconds, and live_outbox takes the sanitizers through the same code.
  list(FILTER scripts EXCLUDE REGEX "/test_mqtt_late\\.py$")
endif()
if(NOT TARGET PkgConfig::MICROHTTPD)
  list(FILTER scripts EXCLUDE REGEX "/test_[a-z_]*web[^/]*$")
endif()
if(FOBRX_SANITIZE STREQUAL "thread")
  # What these two add happens before any thread starts.
  list(FILTER scripts EXCLUDE REGEX "/test_(blog_v4|service)\\.py$")
endif()
if(FOBRX_SANITIZE MATCHES "address")
  # The other tests of the page make the same requests, without the cost of a browser.
  list(FILTER scripts EXCLUDE REGEX "/test_web_page[^/]*$")
endif()
foreach(script IN LISTS scripts)
  get_filename_component(module ${script} NAME_WE)
  string(REPLACE "test_" "live_" name ${module})
  add_test(NAME ${name} COMMAND ${FOBRX_SYSTEM_PYTHON} -B -m unittest ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS threads TIMEOUT 900
                                          ENVIRONMENT FOBRX_BUILD=${PROJECT_BINARY_DIR})
endforeach()
