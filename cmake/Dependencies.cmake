# Everything comes from the system; cmake/packages.txt names the Debian packages.
find_program(FLATC flatc REQUIRED)
find_program(PYTHON NAMES python3 python REQUIRED)

# ---- What libtallyho needs ----

if(TALLYHO_CLIENT_ONLY AND TALLYHO_SOURCES)
  include(${CMAKE_CURRENT_LIST_DIR}/BundledLibraries.cmake)
  return()
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(tl-expected REQUIRED)
find_package(utf8cpp REQUIRED)
find_path(FLATBUFFERS_HEADERS flatbuffers/flatbuffers.h REQUIRED)

pkg_check_modules(enet REQUIRED IMPORTED_TARGET libenet)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)

add_library(tallyho_headers INTERFACE)
target_include_directories(tallyho_headers SYSTEM INTERFACE ${FLATBUFFERS_HEADERS})
target_link_libraries(tallyho_headers INTERFACE FastFloat::fast_float fmt::fmt tl::expected utf8cpp)

if(TALLYHO_CLIENT_ONLY)
  return()
endif()

# ---- What the programs need besides ----

find_package(spdlog REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_library(RECAST Recast REQUIRED)
find_path(RECAST_HEADERS RecastAlloc.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(DETOUR Detour REQUIRED)
find_library(WSLAY wslay REQUIRED)

pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(pq REQUIRED IMPORTED_TARGET libpq)
# The C++ build, whose errors unwind through destructors.
pkg_check_modules(lua REQUIRED IMPORTED_TARGET lua5.4-c++)
pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet)
pkg_check_modules(tinygltf REQUIRED IMPORTED_TARGET tinygltf)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(crypto REQUIRED IMPORTED_TARGET libcrypto)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
