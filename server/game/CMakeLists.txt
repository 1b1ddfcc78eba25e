tallyho_library(tallyho_game
  FOLDERS ${CMAKE_CURRENT_SOURCE_DIR} physics rules
  PUBLIC tallyho_animals tallyho_sim
  PRIVATE PkgConfig::bullet)
