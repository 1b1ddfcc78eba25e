tallyho_tests(level tallyho_io tallyho_level tallyho_server_protocol
              nlohmann_json::nlohmann_json PkgConfig::zip)
add_dependencies(level_tests tallyho-server)
