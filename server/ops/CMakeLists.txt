add_subdirectory(http)

tallyho_library(tallyho_ops
  PUBLIC tallyho_http tallyho_net tallyho_store
  PRIVATE tallyho_level nlohmann_json::nlohmann_json)
