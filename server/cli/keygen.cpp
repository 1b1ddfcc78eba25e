#include <fmt/core.h>

#include "protocol/crypto/key_file.hpp"
#include "server/cli/subcommands.hpp"
#include "shared/util/error.hpp"

namespace tallyho::cli {
namespace {

struct KeygenOptions {
  std::string file;
  std::optional<crypto::KeyKind> kind;
  bool show = false;
};

ExitCode run_keygen(const KeygenOptions& options) {
  const auto key = options.show
                       ? or_throw(crypto::read_key_file(options.file, options.kind))
                       : or_throw(crypto::create_key_file(
                             options.file, options.kind.value_or(crypto::KeyKind::signing)));
  if (!key) {
    throw InputError(options.file, 0, "already exists and was kept; --show prints its public key");
  }
  fmt::print("{}\n", crypto::to_hex(key->public_key));
  return ExitCode::success;
}

}  // namespace

void add_keygen_command(Subcommand root) {
  const auto options = std::make_shared<KeygenOptions>();
  Subcommand command = root.subcommand("keygen", "Make a key file, and print its public key");
  command.argument("FILE", options->file, "The key file, which is never overwritten");
  command.option(
      "--kind KIND",
      [options](std::string_view text) {
        options->kind = or_throw(parse_name<crypto::KeyKind>(text));
      },
      "signing (for join tokens), server, or identity (for a client) [signing]");
  command.flag("--show", options->show, "Print the public key of a file that exists");
  command.on_run([options] { return run_keygen(*options); });
}

}  // namespace tallyho::cli
