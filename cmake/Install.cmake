# What `cmake --install` and the .deb hold besides the library.

# They are optional, so that a build of the library alone can be installed.
set(programs tallyho-server tallyho-client)
install(TARGETS ${programs} OPTIONAL)

install(DIRECTORY deploy/caddy deploy/config DESTINATION ${data_folder})
install(FILES server/level/farm.map DESTINATION ${data_folder}/levels)
install(DIRECTORY server/level/trenchbroom/ DESTINATION ${data_folder}/trenchbroom/Tallyho)
install(DIRECTORY server/game/modes/scripts DESTINATION ${data_folder})
install(DIRECTORY docs/examples/koth DESTINATION ${data_folder}/examples)
install(FILES deploy/systemd/tallyho.service DESTINATION lib/systemd/system)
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
    install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 OPTIONAL)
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
# For a results.url that is https.
set(CPACK_DEBIAN_PACKAGE_DEPENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
include(CPack)
