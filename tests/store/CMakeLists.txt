tallyho_tests(store tallyho_store nlohmann_json::nlohmann_json spdlog::spdlog)
add_dependencies(store_tests tallyho-server)
