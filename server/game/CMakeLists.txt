tallyho_library(tallyho_game
  FOLDERS ${CMAKE_CURRENT_SOURCE_DIR} modes modes/farm modes/lua physics rules
  PUBLIC tallyho_animals tallyho_sim
  PRIVATE PkgConfig::bullet PkgConfig::lua)
foreach(script ctf motd tdm vote)
  tallyho_embed(tallyho_game modes/scripts/${script}.lua tallyho::game::${script}_source)
endforeach()
tallyho_copies_player_states(tallyho_game)
