tallyho_tests(scenarios nlohmann_json::nlohmann_json)
add_dependencies(scenarios_tests tallyho-server)
