pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
# The system's numpy and GNU Radio are invisible to a python3 from pyenv or a virtual environment.
find_program(FOBRX_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)

# fobrx_add_tests(LIBRARY...): each test_*.c of the calling folder becomes a cmocka program.
function(fobrx_add_tests)
  get_filename_component(area ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB sources CONFIGURE_DEPENDS test_*.c)
  foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    string(REPLACE "test_" "${area}_" name ${name})
    add_executable(${name} ${source})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${name} PRIVATE fobrx_core PkgConfig::CMOCKA ${ARGN})
    add_test(NAME ${name} COMMAND ${name})
  endforeach()
endfunction()

# fobrx_add_python_tests(INTERPRETER [VARIABLE=VALUE...]): each test_*.py of the calling folder
# becomes a test, which can import programs.py.
function(fobrx_add_python_tests interpreter)
  get_filename_component(area ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
  foreach(script IN LISTS scripts)
    get_filename_component(name ${script} NAME_WE)
    string(REPLACE "test_" "${area}_" name ${name})
    add_test(NAME ${name} COMMAND ${interpreter} -B ${script} --verbose)
    set_property(TEST ${name} PROPERTY ENVIRONMENT FOBRX_BUILD_DIR=${PROJECT_BINARY_DIR}
                 PYTHONPATH=${PROJECT_SOURCE_DIR}/tests:${PROJECT_BINARY_DIR}/python ${ARGN})
  endforeach()
endfunction()

file(GLOB areas CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(area IN LISTS areas)
  get_filename_component(folder ${area} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
