# What `cmake --install --component library` gives.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)

# For CMake and for pkg-config. Both find the library from where their own file lies.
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
install(DIRECTORY client-stub/examples DESTINATION ${data_folder})
# Beside the example that uses it.
install(FILES client-stub/bindings/csharp/Tallyho.cs DESTINATION ${data_folder}/examples/csharp)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME programs)
