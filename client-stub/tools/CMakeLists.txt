tallyho_library(tallyho_netsim FOLDERS netsim PUBLIC tallyho_sim tallyho_io Threads::Threads)
tallyho_library(tallyho_bots FOLDERS bots PUBLIC tallyho_client tallyho_io PRIVATE tallyho_bot_ai)
tallyho_library(tallyho_report FOLDERS report PUBLIC tallyho_bots PRIVATE tallyho_map_svg)
tallyho_library(tallyho_client_cli FOLDERS cli
  PUBLIC tallyho_bots tallyho_netsim tallyho_report
  PRIVATE tallyho_http tallyho_input_script tallyho_token tallyho_websocket
          nlohmann_json::nlohmann_json)

add_executable(tallyho-client cli/main.cpp)
target_link_libraries(tallyho-client PRIVATE tallyho_client_cli)
