tallyho_library(tallyho_net
  FOLDERS ${CMAKE_CURRENT_SOURCE_DIR} gateway replication sessions visibility
  PUBLIC tallyho_game tallyho_server_protocol tallyho_websocket
  PRIVATE PkgConfig::utf8proc tallyho_io)
