#include "server/record/build_name.hpp"

#include "protocol/crypto/keys.hpp"
#include "shared/util/bytes.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/command_line.hpp"
#include "shared/util/io/file.hpp"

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
