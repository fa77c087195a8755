# fobrx_embed_files(LIST GLOB...): writes the files into a C source as the embedded_file array LIST,
# so that fobrx needs no files to run. Sets the variable LIST to that source's path.
function(fobrx_embed_files list)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${list}.c)
  file(GLOB paths CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${paths})

  set(texts "")
  set(rows "")
  foreach(path IN LISTS paths)
    get_filename_component(file_name ${path} NAME)
    string(MAKE_C_IDENTIFIER "text_${file_name}" array)
    file(READ ${path} digits HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
    string(APPEND texts "static const unsigned char ${array}[] = {${bytes}};\n")
    string(APPEND rows "    {\"${file_name}\", ${array}, sizeof ${array}},\n")
  endforeach()

  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[#include "support/embedded_file.h"
@texts@
const embedded_file @list@[] = {
@rows@    {NULL, NULL, 0}};
]])
  set(${list} ${source} PARENT_SCOPE)
endfunction()
