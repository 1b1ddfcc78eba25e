tallyho_library(tallyho_playback
  PUBLIC tallyho_io tallyho_net tallyho_record
  PRIVATE nlohmann_json::nlohmann_json)
