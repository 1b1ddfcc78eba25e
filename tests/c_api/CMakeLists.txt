tallyho_tests(c_api tallyho tallyho_c_api tallyho_level tallyho_net tallyho_netsim)
target_sources(c_api_tests PRIVATE ../net/rig.cpp)
add_dependencies(c_api_tests installable)
target_compile_definitions(c_api_tests PRIVATE
  BUILD_FOLDER="${PROJECT_BINARY_DIR}" LIBRARY_FOLDER="${CMAKE_INSTALL_LIBDIR}")

if(TALLYHO_SANITIZE)
  # Other programs cannot load a library that is built with sanitizers.
  set_source_files_properties(installed_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
