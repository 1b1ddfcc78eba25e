tallyho_library(tallyho_store
  PUBLIC tallyho_crypto tallyho_io tallyho_token
  PRIVATE nlohmann_json::nlohmann_json spdlog::spdlog PkgConfig::sqlite PkgConfig::pq
          Threads::Threads)
