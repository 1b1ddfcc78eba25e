tallyho_library(tallyho_crypto PUBLIC tallyho_shared PRIVATE tallyho_io PkgConfig::sodium)
