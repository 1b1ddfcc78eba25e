#include "protocol/token/token.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "protocol/crypto/primitives.hpp"
#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::token {
namespace {

using Json = nlohmann::json;

/// Libraries often set "nbf" to the present, on a clock that may be ahead of ours.
constexpr std::time_t clock_skew_seconds = 60;

/// The year 9999. It also catches an expiry given in milliseconds, which would never come.
constexpr double latest_time = 253402300799;

std::string encode_part(const Json& object) {
  return crypto::to_base64url(as_bytes(object.dump()));
}

/// Anything unreadable becomes a value with no fields.
Json decode_part(std::string_view part) {
  return Json::parse(crypto::from_base64url(part).value_or(Bytes{}), nullptr, false);
}

std::optional<std::string> text_field(const Json& object, const char* name) {
  const auto field = object.find(name);
  if (field == object.end() || !field->is_string()) return std::nullopt;
  return field->get<std::string>();
}

std::optional<std::time_t> time_field(const Json& object, const char* name) {
  const auto field = object.find(name);
  if (field == object.end() || !field->is_number()) return std::nullopt;
  const auto seconds = field->get<double>();
  if (seconds < 0 || seconds > latest_time) return std::nullopt;
  return static_cast<std::time_t>(seconds);
}

bool names_audience(const Json& field, const Json& audience) {
  return field.is_array() ? std::find(field.begin(), field.end(), audience) != field.end()
                          : field == audience;
}

std::variant<Claims, TokenFault> check_claims(const Json& body, const std::string& audience,
                                              const crypto::PublicKey& client_key,
                                              std::time_t now) {
  const auto subject = text_field(body, "sub");
  const auto bound_key = text_field(body, "client_key");
  const auto expires_at = time_field(body, "exp");
  const auto not_before = body.contains("nbf") ? time_field(body, "nbf") : 0;
  if (!subject || !is_valid_subject(*subject) || !bound_key || !expires_at || !not_before ||
      !body.contains("aud")) {
    return TokenFault::malformed;
  }
  if (now >= *expires_at) return TokenFault::expired;
  if (now < *not_before - clock_skew_seconds) return TokenFault::not_yet_valid;
  if (!names_audience(body.at("aud"), audience)) return TokenFault::wrong_audience;
  if (!equal_ignoring_case(*bound_key, crypto::to_hex(client_key))) {
    return TokenFault::wrong_client_key;
  }
  return Claims{*subject, audience, *expires_at, client_key};
}

}  // namespace

bool is_valid_subject(std::string_view subject) {
  return !subject.empty() && trim(plain_line(subject, max_subject_bytes)) == subject;
}

std::string default_key_id(const crypto::PublicKey& key) {
  return crypto::to_hex(std::span(key).first(8));
}

std::vector<TrustedKey> parse_trusted_keys(std::span<const std::string> entries) {
  std::vector<TrustedKey> keys;
  for (const std::string_view entry : entries) {
    const std::size_t colon = entry.rfind(':');
    const bool has_id = colon != std::string_view::npos;
    const auto key = or_throw(crypto::parse_public_key(has_id ? entry.substr(colon + 1) : entry));
    const std::string id = has_id ? std::string(trim(entry.substr(0, colon))) : default_key_id(key);
    if (std::ranges::count(keys, id, &TrustedKey::id) > 0) {
      throw InputError("two token keys have the id " + quote(id));
    }
    keys.push_back({id, key});
  }
  return keys;
}

std::string mint_token(const Claims& claims, const crypto::Secret& signing_key,
                       std::string_view key_id) {
  const std::pair<std::string_view, std::string_view> texts[] = {
      {"subject", claims.subject}, {"audience", claims.audience}, {"key id", key_id}};
  for (const auto& [what, text] : texts) {
    if (is_valid_subject(text)) continue;
    throw InputError(fmt::format("a token's {} must be one line of UTF-8, of 1 to {} bytes", what,
                                 max_subject_bytes));
  }
  std::string token = encode_part({{"alg", "EdDSA"}, {"typ", "JWT"}, {"kid", key_id}}) + "." +
                      encode_part({{"sub", claims.subject},
                                   {"aud", claims.audience},
                                   {"exp", claims.expires_at},
                                   {"client_key", crypto::to_hex(claims.client_key)}});
  token += "." + crypto::to_base64url(crypto::sign(signing_key, as_bytes(token)));
  if (token.size() > max_token_bytes) {
    throw InputError(fmt::format("the token would be {} bytes, over the limit of {}", token.size(),
                                 max_token_bytes));
  }
  return token;
}

std::variant<Claims, TokenFault> verify_token(std::string_view token, const TokenPolicy& policy,
                                              const crypto::PublicKey& client_key,
                                              std::time_t now) {
  if (token.size() > max_token_bytes || std::ranges::count(token, '.') != 2) {
    return TokenFault::malformed;
  }
  const std::string_view signed_part = token.substr(0, token.rfind('.'));
  const std::size_t dot = signed_part.find('.');
  const Json header = decode_part(signed_part.substr(0, dot));
  const auto key_id = text_field(header, "kid");
  const auto signature = crypto::from_base64url(token.substr(signed_part.size() + 1));
  // "crit" lists extensions that a reader must understand, and we know none.
  if (text_field(header, "alg") != "EdDSA" || header.contains("crit") || !key_id || !signature) {
    return TokenFault::malformed;
  }
  const auto trusted = std::ranges::find(policy.keys, *key_id, &TrustedKey::id);
  if (trusted == policy.keys.end()) return TokenFault::unknown_key;
  if (!crypto::is_signed_by(trusted->key, as_bytes(signed_part), *signature)) {
    return TokenFault::bad_signature;
  }
  return check_claims(decode_part(signed_part.substr(dot + 1)), policy.audience, client_key, now);
}

}  // namespace tallyho::token
