tallyho_tests(record tallyho_record tallyho_protocol nlohmann_json::nlohmann_json)
add_dependencies(record_tests tallyho-server tallyho-client)
