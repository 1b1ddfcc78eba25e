#include "server/record/build_name.hpp"

#include "protocol/crypto/keys.hpp"
#include "shared/base/bytes.hpp"
#include "shared/base/error.hpp"
#include "shared/io/command_line.hpp"
#include "shared/io/file.hpp"

namespace tallyho::record {

std::string build_name() {
  constexpr std::size_t hex_digits = 12;
  std::string name(program_version());
  try {
    const std::string program = read_file("/proc/self/exe", 1024 * mebibyte);
    return name + "+" + crypto::to_hex(crypto::sha256(as_bytes(program))).substr(0, hex_digits);
  } catch (const InputError&) {
    return name;  // a sandbox may hide /proc
  }
}

}  // namespace tallyho::record
