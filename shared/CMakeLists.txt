tallyho_library(tallyho_shared
  FOLDERS base collision match math movement settings
  PUBLIC fmt::fmt
  PRIVATE PkgConfig::bullet)

tallyho_library(tallyho_io FOLDERS io PUBLIC tallyho_shared PRIVATE CLI11::CLI11)
target_compile_definitions(tallyho_io PRIVATE TALLYHO_VERSION="${PROJECT_VERSION}")

tallyho_library(tallyho_plan FOLDERS plan PUBLIC tallyho_shared)

tallyho_library(tallyho_nav FOLDERS nav PUBLIC tallyho_shared
  PRIVATE ${RECAST} ${DETOUR} Threads::Threads)
