cmake_minimum_required(VERSION 3.21)
project(fobrx VERSION 0.1.0 DESCRIPTION "Burst capture and decoding for 433 MHz keyfobs" LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(FOBRX_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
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

add_subdirectory(src)

if(FOBRX_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
