tallyho_library(tallyho_client FOLDERS library PUBLIC tallyho_protocol)
tallyho_library(tallyho_bad_network FOLDERS bad_network PUBLIC tallyho_protocol tallyho_io Threads::Threads)
tallyho_library(tallyho_bots FOLDERS bots PUBLIC tallyho_client tallyho_io PRIVATE tallyho_nav)
tallyho_library(tallyho_report FOLDERS report PUBLIC tallyho_bots PRIVATE tallyho_plan)
tallyho_library(tallyho_client_app
  FOLDERS app
  PUBLIC tallyho_bad_network tallyho_bots tallyho_report
  PRIVATE tallyho_http tallyho_token nlohmann_json::nlohmann_json)

add_executable(tallyho-client app/main.cpp)
target_link_libraries(tallyho-client PRIVATE tallyho_client_app)

add_subdirectory(c_api)
