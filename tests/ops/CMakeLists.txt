tallyho_tests(ops tallyho_runtime tallyho_map_svg tallyho_netsim tallyho_client nlohmann_json::nlohmann_json)
target_sources(ops_tests PRIVATE ../game/allocations.cpp)
target_link_libraries(ops_tests PRIVATE PkgConfig::bullet PkgConfig::httplib)
add_dependencies(ops_tests tallyho-server tallyho-client)

add_test(NAME LiveView.InABrowser
         COMMAND node ${PROJECT_SOURCE_DIR}/server/ops/live/browser_test.js
                 ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
set_tests_properties(LiveView.InABrowser PROPERTIES LABELS ops)
