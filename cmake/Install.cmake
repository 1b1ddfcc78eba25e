# What `cmake --install` and the .deb hold.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(programs tallyho-server tallyho-client)
install(TARGETS ${programs})

# The library, for CMake and for pkg-config. Both find it from where their own file lies.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tallyho)
install(TARGETS tallyho EXPORT tallyho INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT tallyho NAMESPACE tallyho:: FILE tallyho-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(tallyho-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/tallyho-config-version.cmake DESTINATION ${package_folder})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
           OUTPUT_VARIABLE includes_from_libraries)
configure_file(cmake/tallyho.pc.in tallyho.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tallyho.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(data_folder ${CMAKE_INSTALL_DATADIR}/tallyho)
install(DIRECTORY deploy/config client-stub/examples DESTINATION ${data_folder})
# Beside the example that uses it.
install(FILES client-stub/bindings/csharp/Tallyho.cs DESTINATION ${data_folder}/examples/csharp)
install(FILES deploy/systemd/tallyho.service DESTINATION lib/systemd/system)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})

foreach(program IN LISTS programs)
  install(FILES deploy/completion.bash RENAME ${program}
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  if(NOT CMAKE_CROSSCOMPILING)
    set(page ${PROJECT_BINARY_DIR}/${program}.1.gz)
    add_custom_command(
      OUTPUT ${page}
      COMMAND ${CMAKE_COMMAND} -Dprogram=$<TARGET_FILE:${program}> -Dversion=${PROJECT_VERSION}
              -P ${PROJECT_SOURCE_DIR}/cmake/ManPage.cmake
      DEPENDS ${program} cmake/ManPage.cmake)
    list(APPEND pages ${page})
    install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  endif()
endforeach()

# All that has to be built before installing.
add_custom_target(installable ALL DEPENDS ${programs} tallyho ${pages})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Tallyho project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "The server, a client that checks and load-tests it, and the C library that games join with.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
include(CPack)
