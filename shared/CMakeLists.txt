tallyho_library(tallyho_util FOLDERS util util/platform/${platform} PUBLIC tallyho_headers)
if(WIN32)
  target_link_libraries(tallyho_util PUBLIC ws2_32)
endif()

tallyho_library(tallyho_sim
  FOLDERS sim/collision sim/match sim/math sim/movement sim/movers sim/weapons
  PUBLIC tallyho_util)
tallyho_copies_player_states(tallyho_sim)

if(TALLYHO_CLIENT_ONLY)
  return()
endif()

# Both programs use the rest. libtallyho never does.
tallyho_library(tallyho_io FOLDERS util/io PUBLIC tallyho_util PRIVATE CLI11::CLI11)
target_compile_definitions(tallyho_io PRIVATE TALLYHO_VERSION="${PROJECT_VERSION}")

tallyho_library(tallyho_http FOLDERS util/http
  PUBLIC tallyho_io
  PRIVATE PkgConfig::httplib Threads::Threads)

tallyho_library(tallyho_input_script FOLDERS input_script PUBLIC tallyho_sim)
tallyho_library(tallyho_map_svg FOLDERS map_svg PUBLIC tallyho_sim)
tallyho_library(tallyho_nav FOLDERS nav PUBLIC tallyho_sim
  PRIVATE ${RECAST} ${DETOUR} Threads::Threads)
# Recast's headers include each other without their folder.
target_include_directories(tallyho_nav SYSTEM PRIVATE ${RECAST_HEADERS})
tallyho_library(tallyho_bot_ai FOLDERS bot_ai PUBLIC tallyho_nav)
