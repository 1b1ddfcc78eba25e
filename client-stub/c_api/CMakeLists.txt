# All but the exported functions, so that tests can reach the parts.
add_library(tallyho_c_api STATIC frame_client.cpp smooth_pose.cpp space.cpp structs.cpp)
target_link_libraries(tallyho_c_api PUBLIC tallyho_client)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(tallyho SHARED tallyho.cpp)
target_link_libraries(tallyho PRIVATE tallyho_c_api)
target_compile_definitions(tallyho PRIVATE TALLYHO_VERSION="${PROJECT_VERSION}")
target_link_options(tallyho PRIVATE LINKER:--version-script=${exports},--as-needed,--gc-sections)
set_target_properties(tallyho PROPERTIES
  VERSION 1.${PROJECT_VERSION}
  SOVERSION 1
  PUBLIC_HEADER ${CMAKE_CURRENT_SOURCE_DIR}/tallyho.h
  LINK_DEPENDS ${exports}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
