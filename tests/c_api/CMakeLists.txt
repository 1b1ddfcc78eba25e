tallyho_tests(c_api tallyho tallyho_c_api)
add_dependencies(c_api_tests installable)
target_compile_definitions(c_api_tests PRIVATE
  BUILD_FOLDER="${PROJECT_BINARY_DIR}" LIBRARY_FOLDER="${CMAKE_INSTALL_LIBDIR}")
