# `cpack` makes two Debian packages, so that the program does not pull in GNU Radio.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The fobrx project" CACHE STRING "The packages' maintainer")
set(CPACK_DEB_COMPONENT_INSTALL ON)
# Unless it is named here, a lone component loses its own settings below.
get_cmake_property(CPACK_COMPONENTS_ALL COMPONENTS)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION hamradio)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_FOBRX_PACKAGE_NAME fobrx)
set(CPACK_DEBIAN_FOBRX_DESCRIPTION "The program, its service, the shared library, its headers and the Python module.")
set(CPACK_DEBIAN_FOBRX_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/packaging/debian/postinst
    ${PROJECT_SOURCE_DIR}/packaging/debian/prerm ${PROJECT_SOURCE_DIR}/packaging/debian/postrm)
set(CPACK_DEBIAN_FOBRX_PACKAGE_RECOMMENDS "ca-certificates, fonts-dejavu-core")
set(CPACK_DEBIAN_FOBRX_PACKAGE_SUGGESTS "gr-fobrx, python3-numpy, soapysdr-module-all")

get_property(python GLOBAL PROPERTY FOBRX_GNURADIO_PYTHON)
if(python)
  execute_process(
    COMMAND ${python} -c "import sys; m = sys.version_info.minor; print(f'python3 (>= 3.{m}), python3 (<< 3.{m + 1})')"
    OUTPUT_VARIABLE python_depends OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(CPACK_DEBIAN_GNURADIO_PACKAGE_NAME gr-fobrx)
  set(CPACK_DEBIAN_GNURADIO_DESCRIPTION "The Burst AGC, Keyfob Demodulator and Keyfob Decoder blocks for GNU Radio.")
  set(CPACK_DEBIAN_GNURADIO_PACKAGE_DEPENDS "fobrx (= ${PROJECT_VERSION}), gnuradio, ${python_depends}")
endif()

include(CPack)
