tallyho_library(tallyho_client FOLDERS library PUBLIC tallyho_protocol)
add_subdirectory(c_api)
