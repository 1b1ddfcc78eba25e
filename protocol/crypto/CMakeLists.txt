tallyho_library(tallyho_crypto PUBLIC tallyho_sim PRIVATE PkgConfig::sodium)
