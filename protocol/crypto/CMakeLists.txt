tallyho_library(tallyho_crypto PUBLIC tallyho_sim PRIVATE tallyho_io PkgConfig::sodium)
