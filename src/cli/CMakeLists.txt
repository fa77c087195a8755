# Everything but main() is a library, so that tests can link it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(fobrx_cli STATIC ${sources})
target_link_libraries(fobrx_cli PUBLIC fobrx_subscribers fobrx_inspect fobrx_learn fobrx_web)

add_executable(fobrx main.c)
set_target_properties(fobrx PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(fobrx PRIVATE fobrx_cli)
