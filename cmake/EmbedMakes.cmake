# Writes makes/*.yaml into the C file ${embedded_makes}, so that the library needs no files to run.
set(embedded_makes ${CMAKE_CURRENT_BINARY_DIR}/built_in_makes.c)
file(GLOB make_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/makes/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${make_files})

set(make_texts "")
set(make_rows "")
foreach(path IN LISTS make_files)
  get_filename_component(file_name ${path} NAME)
  string(MAKE_C_IDENTIFIER "text_${file_name}" array)
  file(READ ${path} digits HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
  string(APPEND make_texts "static const unsigned char ${array}[] = {${bytes}};\n")
  string(APPEND make_rows "    {\"${file_name}\", ${array}, sizeof ${array}},\n")
endforeach()

file(CONFIGURE OUTPUT ${embedded_makes} @ONLY CONTENT [[#include "makes/registry.h"
@make_texts@
const embedded_file built_in_make_files[] = {
@make_rows@    {NULL, NULL, 0}};
]])
