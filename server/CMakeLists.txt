add_subdirectory(level)
add_subdirectory(game/animals)
add_subdirectory(game)
add_subdirectory(bots)
add_subdirectory(store)
add_subdirectory(net)
add_subdirectory(ops)
add_subdirectory(web)
add_subdirectory(record)
add_subdirectory(playback)

tallyho_library(tallyho_runtime FOLDERS runtime
  PUBLIC tallyho_game tallyho_io tallyho_level tallyho_net tallyho_ops tallyho_playback
         tallyho_record tallyho_server_bots tallyho_store tallyho_web
         nlohmann_json::nlohmann_json
  PRIVATE spdlog::spdlog tomlplusplus::tomlplusplus)

tallyho_library(tallyho_scenario FOLDERS scenario
  PUBLIC tallyho_runtime nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus
  PRIVATE tallyho_input_script)

tallyho_library(tallyho_server_cli FOLDERS cli
  PUBLIC tallyho_runtime tallyho_scenario
  PRIVATE nlohmann_json::nlohmann_json)

add_executable(tallyho-server cli/main.cpp)
target_link_libraries(tallyho-server PRIVATE tallyho_server_cli)
