tallyho_tests(play tallyho_bots tallyho_game tallyho_level)
add_dependencies(play_tests tallyho-server tallyho-client)
