# What `cmake --install` puts under the prefix. src/gnuradio installs its own part.
include(CMakePackageConfigHelpers)

install(TARGETS fobrx_shared EXPORT fobrx LIBRARY INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/fobrx TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/fobrx)
install(EXPORT fobrx NAMESPACE fobrx:: FILE fobrx-config.cmake DESTINATION ${package_folder})
# Later releases only add to the API.
write_basic_package_version_file(fobrx-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/fobrx-config-version.cmake DESTINATION ${package_folder})

# fobrx.pc finds the prefix from its own place, since `cmake --install --prefix` may change it.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
           OUTPUT_VARIABLE pc_to_prefix)
cmake_path(APPEND pc_libdir "\${prefix}" ${CMAKE_INSTALL_LIBDIR})
cmake_path(APPEND pc_includedir "\${prefix}" ${CMAKE_INSTALL_INCLUDEDIR})
configure_file(cmake/fobrx.pc.in fobrx.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/fobrx.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES LICENSE TYPE DOC RENAME copyright)

if(FOBRX_PROGRAM)
  install(TARGETS fobrx)
  install(FILES README.md CHANGELOG.md TYPE DOC OPTIONAL)
  install(DIRECTORY docs captures TYPE DOC)
  install(FILES packaging/fobrx.bash RENAME fobrx
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

  install(FILES packaging/config.example.yaml TYPE DOC)

  # The unit names the program by its whole path, which is known only when it is installed.
  install(CODE "
    set(bindir [[${CMAKE_INSTALL_BINDIR}]])
    cmake_path(ABSOLUTE_PATH bindir BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}\")
    file(READ [[${PROJECT_SOURCE_DIR}/packaging/fobrx.service.in]] unit)
    string(CONFIGURE \"\${unit}\" unit @ONLY)
    set(unit_path \"\${CMAKE_INSTALL_PREFIX}/lib/systemd/system/fobrx.service\")
    file(WRITE \"\$ENV{DESTDIR}\${unit_path}\" \"\${unit}\")
    file(CHMOD \"\$ENV{DESTDIR}\${unit_path}\" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES \"\${unit_path}\")")
  install(FILES packaging/60-fobrx.rules DESTINATION lib/udev/rules.d)

  # The manual page takes its commands and options from the program's --help.
  if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
    add_custom_command(
      OUTPUT fobrx.1
      COMMAND ${PROJECT_SOURCE_DIR}/packaging/make-manual fobrx.1 ${CMAKE_CROSSCOMPILING_EMULATOR}
              $<TARGET_FILE:fobrx>
      DEPENDS fobrx packaging/make-manual packaging/fobrx.1.in packaging/help-to-roff.awk
      VERBATIM)
    add_custom_target(fobrx_manual ALL DEPENDS fobrx.1)
    install(FILES ${PROJECT_BINARY_DIR}/fobrx.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  endif()
endif()
