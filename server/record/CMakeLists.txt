tallyho_library(tallyho_record
  PUBLIC tallyho_game
  PRIVATE tallyho_io tallyho_server_protocol PkgConfig::zstd Threads::Threads)
