tallyho_library(tallyho_web PUBLIC tallyho_http tallyho_websocket PRIVATE PkgConfig::crypto)

# Whatever `./dev build web` has left goes into the program, so that this build needs no node.
set(TALLYHO_WEB_PAGE ${PROJECT_SOURCE_DIR}/build/web CACHE PATH "The built web client, if any")
file(GLOB page_files CONFIGURE_DEPENDS ${TALLYHO_WEB_PAGE}/*.gz)
set(source ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp)
# The list is a dependency too, as a file that has gone has no time to compare.
file(CONFIGURE OUTPUT page_files.txt CONTENT "${page_files}")
add_custom_command(
  OUTPUT ${source}
  COMMAND ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/embed_page.py ${TALLYHO_WEB_PAGE} ${source}
  DEPENDS embed_page.py ${page_files} ${CMAKE_CURRENT_BINARY_DIR}/page_files.txt)
target_sources(tallyho_web PRIVATE ${source})
set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS -Wno-overlength-strings)
