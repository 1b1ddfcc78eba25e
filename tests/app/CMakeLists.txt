tallyho_tests(app tallyho_app tallyho_bad_network tallyho_bots)
add_dependencies(app_tests tallyho-server tallyho-client)
