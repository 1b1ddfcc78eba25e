#include "protocol/token/token.hpp"

#include <fmt/core.h>

#include "protocol/crypto/key_file.hpp"
#include "server/cli/subcommands.hpp"
#include "server/store/profile.hpp"
#include "shared/util/error.hpp"

namespace tallyho::cli {
namespace {

constexpr Range<int> token_lifetimes{1, 366 * 24 * 60 * 60};

struct TokenOptions {
  std::string key_file;
  std::string key_id;
  std::string subject;
  std::string audience{token::default_audience};
  std::optional<crypto::PublicKey> client_key;
  int seconds = 3600;
};

ExitCode run_token(const TokenOptions& options) {
  if (options.key_file.empty() || options.subject.empty() || !options.client_key) {
    throw InputError("a token needs --key, --subject and --client-key (see --help)");
  }
  const auto key = or_throw(crypto::read_key_file(options.key_file, crypto::KeyKind::signing));
  const token::Claims claims{.subject = options.subject,
                             .audience = options.audience,
                             .expires_at = store::unix_now() + options.seconds,
                             .client_key = *options.client_key};
  const std::string id =
      options.key_id.empty() ? token::default_key_id(key.public_key) : options.key_id;
  fmt::print("{}\n", token::mint_token(claims, key.secret, id));
  return ExitCode::success;
}

}  // namespace

void add_token_command(Subcommand root) {
  const auto options = std::make_shared<TokenOptions>();
  Subcommand command = root.subcommand("token", "Sign a join token, and print it");
  command.option("--key FILE", options->key_file, "The signing key, from keygen (required)");
  command.option("--subject ID", options->subject, "The player's id in your backend (required)");
  command.option(
      "--client-key HEX",
      [options](std::string_view hex) {
        options->client_key = or_throw(crypto::parse_public_key(hex));
      },
      "The public key of the player's identity (required)");
  command.option("--audience NAME", options->audience, "The auth.audience of the servers");
  command.option("--seconds N", options->seconds, token_lifetimes, "How long the token lasts");
  command.option("--key-id ID", options->key_id, "The key's id, if auth.token_keys gives it one");
  command.on_run([options] { return run_token(*options); });
}

}  // namespace tallyho::cli
