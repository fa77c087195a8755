cmake_minimum_required(VERSION 3.21)
project(fobrx VERSION 0.3.0 DESCRIPTION "Burst capture and decoding for 433 MHz keyfobs" LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Raised only if the API ever breaks, whatever the version.
set(FOBRX_SOVERSION 0)

# Inside another project, the default is the library alone.
include(CMakeDependentOption)
option(FOBRX_PROGRAM "Build the program, not only the library" ${PROJECT_IS_TOP_LEVEL})
option(FOBRX_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(FOBRX_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL} FOBRX_PROGRAM OFF)
set(FOBRX_GNURADIO AUTO CACHE STRING "Build the GNU Radio blocks: ON, OFF, or AUTO where it is found")
set_property(CACHE FOBRX_GNURADIO PROPERTY STRINGS AUTO ON OFF)
option(FOBRX_WERROR "Treat compiler warnings as errors" OFF)
set(FOBRX_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wformat=2 -Wvla
                    $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes> $<$<BOOL:${FOBRX_WERROR}>:-Werror>)
add_compile_definitions(_DEFAULT_SOURCE _FILE_OFFSET_BITS=64)
if(FOBRX_SANITIZE)
  add_compile_options(-fsanitize=${FOBRX_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${FOBRX_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME fobrx)

if(FOBRX_PROGRAM AND FOBRX_GNURADIO)
  include(CheckLanguage)
  check_language(CXX)
  if(NOT CMAKE_CXX_COMPILER)
    unset(CMAKE_CXX_COMPILER CACHE) # look again next time
  endif()
  if(CMAKE_CXX_COMPILER OR NOT FOBRX_GNURADIO STREQUAL "AUTO")
    enable_language(CXX)
  endif()
endif()

add_subdirectory(src)

if(FOBRX_INSTALL)
  include(cmake/Install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Packages.cmake)
  endif()
endif()

if(FOBRX_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
