tallyho_library(tallyho_level
  PUBLIC tallyho_plan tallyho_shared
  PRIVATE tallyho_io nlohmann_json::nlohmann_json PkgConfig::bullet PkgConfig::tinygltf)
tallyho_embed(tallyho_level farm.map tallyho::level::farm_map)
