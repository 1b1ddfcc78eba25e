# For the SDK: what libtallyho needs of its libraries, compiled from the sources in TALLYHO_SOURCES.
# Each target takes the name that it would have had from the system.
enable_language(C)
set(CMAKE_C_VISIBILITY_PRESET hidden)

# The libraries that are only headers. A cross compiler must not see the rest of the system's.
add_library(tallyho_headers INTERFACE)
target_include_directories(tallyho_headers SYSTEM INTERFACE ${TALLYHO_SOURCES}/include)
target_compile_definitions(tallyho_headers INTERFACE FMT_HEADER_ONLY)

# bundled_library(NAME FOLDER FILE...)
function(bundled_library name folder)
  list(TRANSFORM ARGN PREPEND ${folder}/)
  add_library(bundled_${name} STATIC ${ARGN})
  set_target_properties(bundled_${name} PROPERTIES UNITY_BUILD OFF)
  target_compile_options(bundled_${name} PRIVATE $<IF:$<BOOL:${MSVC}>,/w,-w>)
  add_library(PkgConfig::${name} ALIAS bundled_${name})
endfunction()

set(zstd ${TALLYHO_SOURCES}/zstd/lib)
bundled_library(zstd ${zstd}
  common/entropy_common.c common/error_private.c common/fse_decompress.c common/xxhash.c
  common/zstd_common.c decompress/huf_decompress.c decompress/zstd_ddict.c
  decompress/zstd_decompress.c decompress/zstd_decompress_block.c)
target_include_directories(bundled_zstd SYSTEM PUBLIC ${zstd})
target_compile_definitions(bundled_zstd PRIVATE ZSTD_DISABLE_ASM ZSTD_TRACE=0)

# The portable code of each primitive that we use, and of each that sodium_init sets up.
set(sodium ${TALLYHO_SOURCES}/sodium/src/libsodium)
bundled_library(sodium ${sodium}
  crypto_aead/chacha20poly1305/sodium/aead_chacha20poly1305.c
  crypto_auth/hmacsha256/auth_hmacsha256.c
  crypto_core/ed25519/ref10/ed25519_ref10.c
  crypto_core/salsa/ref/core_salsa_ref.c
  crypto_generichash/blake2b/ref/blake2b-compress-ref.c
  crypto_generichash/blake2b/ref/blake2b-ref.c
  crypto_generichash/blake2b/ref/generichash_blake2b.c
  crypto_hash/sha256/cp/hash_sha256_cp.c
  crypto_hash/sha512/cp/hash_sha512_cp.c
  crypto_onetimeauth/poly1305/donna/poly1305_donna.c
  crypto_onetimeauth/poly1305/onetimeauth_poly1305.c
  crypto_pwhash/argon2/argon2-core.c
  crypto_pwhash/argon2/argon2-fill-block-ref.c
  crypto_pwhash/argon2/blake2b-long.c
  crypto_scalarmult/crypto_scalarmult.c
  crypto_scalarmult/curve25519/ref10/x25519_ref10.c
  crypto_scalarmult/curve25519/scalarmult_curve25519.c
  crypto_shorthash/crypto_shorthash.c
  crypto_shorthash/siphash24/ref/shorthash_siphash24_ref.c
  crypto_sign/crypto_sign.c
  crypto_sign/ed25519/ref10/keypair.c
  crypto_sign/ed25519/ref10/open.c
  crypto_sign/ed25519/ref10/sign.c
  crypto_sign/ed25519/sign_ed25519.c
  crypto_stream/chacha20/ref/chacha20_ref.c
  crypto_stream/chacha20/stream_chacha20.c
  crypto_stream/salsa20/ref/salsa20_ref.c
  crypto_stream/salsa20/stream_salsa20.c
  crypto_verify/sodium/verify.c
  randombytes/randombytes.c
  randombytes/sysrandom/randombytes_sysrandom.c
  sodium/codecs.c sodium/core.c sodium/runtime.c sodium/utils.c)
configure_file(${TALLYHO_SOURCES}/sodium/builds/msvc/version.h sodium/sodium/version.h COPYONLY)
target_include_directories(bundled_sodium
  SYSTEM PUBLIC ${sodium}/include ${sodium}/include/sodium ${PROJECT_BINARY_DIR}/sodium)
target_compile_definitions(bundled_sodium PUBLIC SODIUM_STATIC PRIVATE NATIVE_LITTLE_ENDIAN)
if(NOT MSVC)
  # Its own build asks for both.
  target_compile_options(bundled_sodium PRIVATE -fno-strict-aliasing -fwrapv)
  target_compile_definitions(bundled_sodium PRIVATE HAVE_INLINE_ASM)
endif()
if(platform STREQUAL wasm)
  target_compile_definitions(bundled_sodium PRIVATE _WASI_EMULATED_SIGNAL)
  return()
endif()

set(enet ${TALLYHO_SOURCES}/enet)
bundled_library(enet ${enet} callbacks.c host.c list.c packet.c peer.c protocol.c unix.c win32.c)
target_include_directories(bundled_enet SYSTEM PUBLIC ${enet}/include)
if(WIN32)
  target_link_libraries(bundled_enet PUBLIC ws2_32 winmm)
  target_link_libraries(bundled_sodium PUBLIC advapi32)
else()
  target_compile_definitions(bundled_enet PRIVATE
    HAS_FCNTL HAS_POLL HAS_GETADDRINFO HAS_GETNAMEINFO HAS_INET_PTON HAS_INET_NTOP HAS_MSGHDR_FLAGS
    HAS_SOCKLEN_T)
  target_compile_definitions(bundled_sodium PRIVATE HAVE_PTHREAD)
endif()
