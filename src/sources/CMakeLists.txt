pkg_check_modules(SOURCES_JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET GLOBAL sndfile)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(fobrx_sources STATIC ${sources})
set_target_properties(fobrx_sources PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_link_libraries(fobrx_sources PUBLIC fobrx_core PkgConfig::SOURCES_JANSSON PkgConfig::SNDFILE)
target_link_libraries(fobrx_sources PUBLIC resolv) # libc's base64
target_include_directories(fobrx_sources SYSTEM PRIVATE ${LIQUID_INCLUDE_DIR})

pkg_check_modules(RTLSDR REQUIRED IMPORTED_TARGET GLOBAL librtlsdr)
pkg_check_modules(SOAPY REQUIRED IMPORTED_TARGET GLOBAL SoapySDR>=0.8)
target_link_libraries(fobrx_sources PRIVATE PkgConfig::RTLSDR PkgConfig::SOAPY)
