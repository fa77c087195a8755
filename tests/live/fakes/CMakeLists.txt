# Debian's rtl_tcp loads the fake libusb too, and has no sanitizer's runtime to offer it.
add_compile_options(-fno-sanitize=all)
add_link_options(-fno-sanitize=all)

add_library(fake_air OBJECT air.c)
set_target_properties(fake_air PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

# Under the real one's name, so that with LD_LIBRARY_PATH set no real USB device can be reached.
pkg_check_modules(LIBUSB REQUIRED libusb-1.0)
add_library(fake_libusb SHARED libusb.c rtl2832.c e4000.c)
set_target_properties(fake_libusb PROPERTIES OUTPUT_NAME usb-1.0 SOVERSION 0
                                             LIBRARY_OUTPUT_DIRECTORY usb)
target_include_directories(fake_libusb SYSTEM PRIVATE ${LIBUSB_INCLUDE_DIRS})
target_link_libraries(fake_libusb PRIVATE fake_air m)

add_library(fake_blog_fork MODULE blog_fork.c)
target_compile_definitions(fake_blog_fork PRIVATE _GNU_SOURCE)
target_link_libraries(fake_blog_fork PRIVATE fake_libusb PkgConfig::RTLSDR ${CMAKE_DL_LIBS})

add_library(fake_soapy MODULE soapy_module.cpp)
set_target_properties(fake_soapy PROPERTIES LIBRARY_OUTPUT_DIRECTORY soapy)
target_link_libraries(fake_soapy PRIVATE fake_air PkgConfig::SOAPY)
