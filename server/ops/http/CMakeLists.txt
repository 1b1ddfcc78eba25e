tallyho_library(tallyho_http
  PUBLIC tallyho_io tallyho_protocol
  PRIVATE PkgConfig::httplib PkgConfig::microhttpd Threads::Threads)
