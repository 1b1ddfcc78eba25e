tallyho_library(tallyho_ops
  PUBLIC tallyho_http tallyho_net tallyho_store
  PRIVATE tallyho_level nlohmann_json::nlohmann_json PkgConfig::microhttpd Threads::Threads)

# Every file of live/page/ goes into the program, with a table of them for live_files.hpp.
file(GLOB page_files CONFIGURE_DEPENDS live/page/*)
foreach(file IN LISTS page_files)
  cmake_path(GET file FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} function)
  tallyho_embed(tallyho_ops ${file} tallyho::ops::live_${function})
  string(APPEND declarations "std::string_view live_${function}();\n")
  string(APPEND rows "{\"${name}\", live_${function}()},\n")
endforeach()
set(table ${CMAKE_CURRENT_BINARY_DIR}/embedded/live_files.cpp)
file(CONFIGURE OUTPUT ${table} CONTENT [[
#include "server/ops/live_files.hpp"
namespace tallyho::ops {
${declarations}std::vector<LiveFile> live_files() { return {
${rows}}; }
}
]])
target_sources(tallyho_ops PRIVATE ${table})
set_source_files_properties(${table} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
