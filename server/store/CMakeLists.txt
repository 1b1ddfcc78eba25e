tallyho_library(tallyho_store
  PUBLIC tallyho_crypto
  PRIVATE nlohmann_json::nlohmann_json spdlog::spdlog PkgConfig::sqlite PkgConfig::pq
          Threads::Threads)
