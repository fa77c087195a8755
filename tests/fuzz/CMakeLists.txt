# Each fuzz_NAME.c is a libFuzzer target, which scripts/fuzz builds with clang and runs. In any other
# build it is a test that replays seeds/NAME, where inputs that once found a fault belong too.
option(FOBRX_FUZZ "Link the fuzz targets with libFuzzer" OFF)

if(FOBRX_FUZZ)
  # The parsers alone, so that nothing else has to be built with the instrumentation.
  file(GLOB_RECURSE parsers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/sources/file/*.c)
  foreach(file sources/quantity output/safe_text output/delivery/mqtt_url support/yaml_document
               events/match events/record_values events/remotes events/review makes/registry
               events/label events/names events/sensors events/json_document events/name_set
               events/page_names
               cli/options/configuration cli/options/options cli/terminal/messages receiver/names
               makes/bits makes/checks makes/fields makes/transforms makes/schema makes/schema_rules
               makes/schema_values makes/schema_steps makes/rewrite)
    list(APPEND parsers ${PROJECT_SOURCE_DIR}/src/${file}.c)
  endforeach()
  add_library(fuzz_support STATIC harness.c ${parsers} ${PROJECT_BINARY_DIR}/src/built_in_make_files.c)
  target_include_directories(fuzz_support PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(fuzz_support PRIVATE FOBRX_VERSION="${PROJECT_VERSION}")
  # The stack's depth depends on where it was put, which would make a seeded pass vary.
  target_compile_options(fuzz_support PUBLIC -fsanitize=fuzzer-no-link
                                             -fno-sanitize-coverage=stack-depth)
  target_link_options(fuzz_support PUBLIC -fsanitize=fuzzer)
  target_link_libraries(fuzz_support PUBLIC PkgConfig::JANSSON PkgConfig::SNDFILE ${LIQUID_LIBRARY}
                                            PkgConfig::YAML resolv m)
else()
  add_library(fuzz_support STATIC harness.c replay.c)
  target_link_libraries(fuzz_support PUBLIC fobrx_cli)
endif()

target_include_directories(fuzz_support SYSTEM PUBLIC ${LIQUID_INCLUDE_DIR})

file(GLOB sources CONFIGURE_DEPENDS fuzz_*.c)
foreach(source IN LISTS sources)
  get_filename_component(target ${source} NAME_WE)
  string(REPLACE "fuzz_" "" name ${target})
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE fuzz_support)
  file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
  add_test(NAME ${target} COMMAND ${target} ${seeds})
endforeach()

if(FOBRX_FUZZ)
  # This target needs the whole decoding library, instrumented as the parsers are. But pulses hold no
  # magic numbers to find, and tracing the comparisons of its loops would halve the speed.
  target_compile_options(fobrx_core PRIVATE -fsanitize=fuzzer-no-link
                                            -fno-sanitize-coverage=stack-depth,trace-cmp)
  target_link_libraries(fuzz_receiver PRIVATE fobrx_core)
endif()
