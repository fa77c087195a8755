add_library(fobrx_generator STATIC damage.c fobs.c interference.c press.c random.c runs.c scene.c)
set_target_properties(fobrx_generator PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(fobrx_generator PUBLIC ${PROJECT_SOURCE_DIR}/tests)
# No fused multiply-add, so that a seed gives the same samples on every processor.
target_compile_options(fobrx_generator PRIVATE -ffp-contract=off)
target_link_libraries(fobrx_generator PUBLIC m)

add_executable(fobrx-generate main.c)
set_target_properties(fobrx-generate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(fobrx-generate PRIVATE fobrx_generator)

fobrx_add_tests(fobrx_generator)
