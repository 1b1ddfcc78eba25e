# Only ./dev survey runs it.
add_executable(tallyho-survey survey.cpp)
target_link_libraries(tallyho-survey PRIVATE tallyho_io tallyho_level tallyho_server_bots)
