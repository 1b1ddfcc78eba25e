tallyho_library(tallyho_level
  PUBLIC tallyho_map_svg tallyho_sim
  PRIVATE tallyho_io nlohmann_json::nlohmann_json PkgConfig::bullet PkgConfig::tinygltf
          PkgConfig::zip)
tallyho_embed(tallyho_level farm.map tallyho::level::farm_map)
