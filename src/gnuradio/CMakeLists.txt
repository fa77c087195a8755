# The GNU Radio blocks: a C++ library, its Python module, and the files for GNU Radio Companion.
if(FOBRX_GNURADIO STREQUAL "AUTO")
  set(necessity QUIET)
else()
  set(necessity REQUIRED)
endif()
set(ENABLE_TESTING OFF) # or GNU Radio's package asks for Boost.Test
find_package(Gnuradio 3.10 ${necessity} COMPONENTS fft)
if(Gnuradio_FOUND)
  # GNU Radio has already found the Python that it was built for.
  set(PYBIND11_NOPYTHON ON)
  find_package(pybind11 ${necessity} CONFIG)
endif()
if(NOT Gnuradio_FOUND OR NOT pybind11_FOUND)
  message(STATUS "No GNU Radio 3.10 with pybind11: the blocks are left out")
  return()
endif()
set_property(GLOBAL PROPERTY FOBRX_GNURADIO_PYTHON ${PYTHON_EXECUTABLE})

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

add_library(gnuradio-fobrx SHARED burst_agc.cc decoder.cc demodulator.cc pdu.cc settings.cc)
set_target_properties(gnuradio-fobrx PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${FOBRX_SOVERSION})
target_include_directories(gnuradio-fobrx PUBLIC include ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(gnuradio-fobrx PUBLIC gnuradio::gnuradio-runtime
                                     PRIVATE gnuradio::gnuradio-fft fobrx_output)
target_link_options(gnuradio-fobrx PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)

execute_process(
  COMMAND ${PYTHON_EXECUTABLE} -c "import sysconfig; print(sysconfig.get_config_var('EXT_SUFFIX'))"
  OUTPUT_VARIABLE module_suffix OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
add_library(fobrx_python MODULE binding.cc)
# With PYTHONPATH at build/python, the module imports without being installed.
set_target_properties(fobrx_python PROPERTIES OUTPUT_NAME fobrx PREFIX "" SUFFIX ${module_suffix}
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/python/gnuradio)
target_compile_definitions(fobrx_python PRIVATE FOBRX_VERSION="${PROJECT_VERSION}")
target_link_libraries(fobrx_python PRIVATE gnuradio-fobrx pybind11::headers Python::Module)
target_link_options(fobrx_python PRIVATE LINKER:--as-needed)
# The examples' default input lies beside the module, so that they find it from any folder.
set(example ${PROJECT_BINARY_DIR}/python/gnuradio/fobrx_example.cfile)
configure_file(${PROJECT_SOURCE_DIR}/captures/spike_433.92M_250k.cfile ${example} COPYONLY)

if(NOT FOBRX_INSTALL)
  return()
endif()
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME gnuradio)
install(TARGETS gnuradio-fobrx LIBRARY COMPONENT gnuradio)
install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY grc/ DESTINATION ${CMAKE_INSTALL_DATADIR}/gnuradio/grc/blocks)
install(DIRECTORY examples/ DESTINATION ${CMAKE_INSTALL_DATADIR}/gnuradio/examples/fobrx)

# Python's folder depends on the prefix, which `cmake --install --prefix` may still change.
# It is always lib*/python*/*-packages, so the way back to the library is the same.
if(IS_ABSOLUTE ${CMAKE_INSTALL_LIBDIR})
  set_target_properties(fobrx_python PROPERTIES INSTALL_RPATH ${CMAKE_INSTALL_LIBDIR})
else()
  set_target_properties(fobrx_python PROPERTIES INSTALL_RPATH $ORIGIN/../../../../${CMAKE_INSTALL_LIBDIR})
endif()
install(CODE "execute_process(
  COMMAND \"${PYTHON_EXECUTABLE}\" \"${PROJECT_SOURCE_DIR}/cmake/python_folder.py\" \"\${CMAKE_INSTALL_PREFIX}/\"
  OUTPUT_VARIABLE python_folder OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${example} DESTINATION \${python_folder}/gnuradio)
install(TARGETS fobrx_python LIBRARY DESTINATION \${python_folder}/gnuradio COMPONENT gnuradio)
