tallyho_tests(bot_ai tallyho_bot_ai tallyho_bots tallyho_game tallyho_level)
add_dependencies(bot_ai_tests tallyho-server tallyho-client)
