# The Python module. It is plain Python, which loads the libfobrx.so.0 in its own folder.
file(GLOB files CONFIGURE_DEPENDS fobrx/*.py fobrx/py.typed)
set(library libfobrx.so.${FOBRX_SOVERSION})

# With PYTHONPATH at build/python, it imports without being installed.
set(built ${PROJECT_BINARY_DIR}/python/fobrx)
file(MAKE_DIRECTORY ${built})
foreach(path IN LISTS files ITEMS ${PROJECT_BINARY_DIR}/src/${library})
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ${path} ${built}/${name} SYMBOLIC)
endforeach()

find_program(FOBRX_SYSTEM_PYTHON python3 HINTS /usr/bin)
if(NOT FOBRX_INSTALL OR NOT FOBRX_SYSTEM_PYTHON)
  return()
endif()

# Python's folder depends on the prefix, which `cmake --install --prefix` may still change.
# It is always lib*/python*/*-packages, so the way back to the library is the same.
set(way_back ../../../..)
cmake_path(APPEND way_back ${CMAKE_INSTALL_LIBDIR} ${library})
file(CREATE_LINK ${way_back} ${CMAKE_CURRENT_BINARY_DIR}/${library} SYMBOLIC)
install(CODE "execute_process(
  COMMAND \"${FOBRX_SYSTEM_PYTHON}\" \"${PROJECT_SOURCE_DIR}/cmake/python_folder.py\" \"\${CMAKE_INSTALL_PREFIX}/\"
  OUTPUT_VARIABLE python_folder OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${files} ${CMAKE_CURRENT_BINARY_DIR}/${library} DESTINATION \${python_folder}/fobrx)
