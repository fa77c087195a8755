# The decoding library. The program and the tests link it statically, internal functions included.
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3f)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET GLOBAL yaml-0.1)
find_library(FFTW_THREADS_LIBRARY fftw3f_threads HINTS ${FFTW_LIBRARY_DIRS} REQUIRED)
find_library(LIQUID_LIBRARY liquid REQUIRED)
find_path(LIQUID_INCLUDE_DIR liquid/liquid.h REQUIRED)

file(GLOB core_sources CONFIGURE_DEPENDS support/*.c detect/*.c channel/*.c level/*.c demod/*.c
     linecode/*.c press/*.c makes/*.c receiver/*.c)
include(${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake)
fobrx_embed_files(built_in_make_files ${PROJECT_SOURCE_DIR}/makes/*.yaml)
add_library(fobrx_core STATIC ${core_sources} ${built_in_make_files})
set_target_properties(fobrx_core PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(fobrx_core PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(fobrx_core SYSTEM PRIVATE ${LIQUID_INCLUDE_DIR})
target_compile_definitions(fobrx_core PRIVATE FOBRX_VERSION="${PROJECT_VERSION}")
# No fused multiply-add, so that the AVX and portable loops round alike. The rest lets them vectorise.
target_compile_options(fobrx_core PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math)
set(core_libraries ${FFTW_THREADS_LIBRARY} PkgConfig::FFTW ${LIQUID_LIBRARY} PkgConfig::YAML
                   Threads::Threads m)
target_link_libraries(fobrx_core PUBLIC ${core_libraries})

# The same objects as libfobrx.so, which shows only what FOBRX_API marks.
add_library(fobrx_shared SHARED $<TARGET_OBJECTS:fobrx_core>)
add_library(fobrx::fobrx ALIAS fobrx_shared)
add_dependencies(fobrx_shared fobrx_core)
set_target_properties(fobrx_shared PROPERTIES OUTPUT_NAME fobrx EXPORT_NAME fobrx LINKER_LANGUAGE C
                      VERSION ${PROJECT_VERSION} SOVERSION ${FOBRX_SOVERSION})
target_include_directories(fobrx_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(fobrx_shared PRIVATE ${core_libraries})
target_link_options(fobrx_shared PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)

if(NOT FOBRX_PROGRAM)
  return()
endif()

add_subdirectory(sources)
add_subdirectory(output)
add_subdirectory(events)
add_subdirectory(station)
add_subdirectory(inspect)
add_subdirectory(learn)
add_subdirectory(web)
add_subdirectory(cli)
add_subdirectory(python)
if(FOBRX_GNURADIO AND CMAKE_CXX_COMPILER_LOADED)
  add_subdirectory(gnuradio)
endif()
