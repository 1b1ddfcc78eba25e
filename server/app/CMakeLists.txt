tallyho_library(tallyho_app
  PUBLIC tallyho_game tallyho_io tallyho_level tallyho_net tallyho_ops tallyho_record tallyho_store
  PRIVATE nlohmann_json::nlohmann_json spdlog::spdlog tomlplusplus::tomlplusplus)

add_executable(tallyho-server main.cpp)
target_link_libraries(tallyho-server PRIVATE tallyho_app)
