tallyho_tests(tools tallyho_client_cli tallyho_level nlohmann_json::nlohmann_json)
add_dependencies(tools_tests tallyho-client tallyho-server)
