tallyho_tests(crypto tallyho_crypto nlohmann_json::nlohmann_json)
