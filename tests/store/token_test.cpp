#include "protocol/token/token.hpp"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "protocol/crypto/primitives.hpp"
#include "shared/util/error.hpp"

namespace tallyho::token {
namespace {

using nlohmann::json;

struct TokenTest : testing::Test {
  static constexpr std::time_t now = 1'800'000'000;
  crypto::Secret signer = crypto::Secret::random();
  crypto::PublicKey client = crypto::KeyPair::generate().public_key;
  TokenPolicy policy{{{"old", crypto::signing_public_key(crypto::Secret::random())},
                      {"new", crypto::signing_public_key(signer)}},
                     "eu"};
  Claims claims{"steam|42", "eu", now + 1, client};

  std::string outcome(std::string_view token, std::time_t when = now) const {
    const auto result = verify_token(token, policy, client, when);
    const auto* fault = std::get_if<TokenFault>(&result);
    return fault != nullptr ? std::string(name_of(*fault)) : "ok";
  }

  /// On a well-signed token whose header and claims have these merge patches applied.
  std::string verdict_with(const char* header_patch, const char* claims_patch) const {
    const auto part = [](json object, const char* patch) {
      object.merge_patch(json::parse(patch));
      return crypto::to_base64url(as_bytes(object.dump()));
    };
    const std::string text =
        part({{"alg", "EdDSA"}, {"kid", "new"}}, header_patch) + "." +
        part(
            {{"sub", "a"}, {"aud", "eu"}, {"exp", now + 1}, {"client_key", crypto::to_hex(client)}},
            claims_patch);
    return outcome(text + "." + crypto::to_base64url(crypto::sign(signer, as_bytes(text))));
  }
};

TEST_F(TokenTest, EachRefusalHasItsOwnReason) {
  const std::string token = mint_token(claims, signer, "new");
  EXPECT_EQ(std::get<Claims>(verify_token(token, policy, client, now)), claims);
  EXPECT_EQ(outcome(token, now + 1), "expired");
  EXPECT_EQ(outcome(mint_token(claims, signer, "other")), "unknown_key");
  EXPECT_EQ(outcome(mint_token(claims, signer, "old")), "bad_signature");
  EXPECT_EQ(outcome(mint_token({"a", "us", now + 1, client}, signer, "new")), "wrong_audience");
  EXPECT_EQ(outcome(mint_token({"a", "eu", now + 1, {}}, signer, "new")), "wrong_client_key");
  for (const char* junk : {"", "..", "a.b.c", "a.b.c.d"}) EXPECT_EQ(outcome(junk), "malformed");
}

TEST_F(TokenTest, OnlyEdDsaIsAccepted) {
  for (const char* header : {R"({"alg":"none"})", R"({"alg":"HS256"})", R"({"alg":null})",
                             R"({"kid":null})", R"({"kid":7})", R"({"crit":["b64"]})", "[]"}) {
    EXPECT_EQ(verdict_with(header, "{}"), "malformed") << header;
  }
}

TEST_F(TokenTest, ClaimsAreReadAsTheStandardHasThem) {
  const std::pair<const char*, const char*> cases[] = {
      {R"({"iss":"studio","iat":1,"extra":{"a":[]}})", "ok"},
      {R"({"aud":["us","eu"],"exp":1800000001.5})", "ok"},
      {R"({"nbf":1800000060})", "ok"},
      {R"({"nbf":1800000061})", "not_yet_valid"},
      {R"({"aud":["us",3]})", "wrong_audience"},
      {R"({"aud":null})", "malformed"},
      {R"({"exp":null})", "malformed"},
      {R"({"exp":"1900000000"})", "malformed"},
      {R"({"exp":1800000001000})", "malformed"},
      {R"({"exp":-1e300})", "malformed"},
      {R"({"nbf":true})", "malformed"},
      {R"({"client_key":null})", "malformed"},
      {R"({"sub":42})", "malformed"},
      {R"({"sub":""})", "malformed"},
      {R"({"sub":"a\u0000b"})", "malformed"},
      {R"({"sub":"a "})", "malformed"},
      {R"("text")", "malformed"}};
  for (const auto& [patch, expected] : cases) {
    EXPECT_EQ(verdict_with("{}", patch), expected) << patch;
  }
  const std::string oversized = json{{"extra", std::string(max_token_bytes, 'x')}}.dump();
  EXPECT_EQ(verdict_with("{}", oversized.c_str()), "malformed");
}

TEST_F(TokenTest, NoChangedOrShortenedTokenPasses) {
  const std::string token = mint_token(claims, signer, "new");
  for (std::size_t i = 0; i < token.size(); ++i) {
    EXPECT_NE(outcome(token.substr(0, i)), "ok");
    for (const int bit : {1, 128}) {
      std::string changed = token;
      changed[i] = static_cast<char>(changed[i] ^ bit);
      EXPECT_NE(outcome(changed), "ok") << changed;
    }
  }
}

TEST_F(TokenTest, NothingIsMintedThatCouldNotPass) {
  const std::string longest(128, 'x');
  EXPECT_EQ(outcome(mint_token({longest, "eu", now + 1, client}, signer, "new")), "ok");
  EXPECT_THROW(mint_token({longest + "x", "eu"}, signer, "new"), InputError);
  EXPECT_THROW(mint_token({"a", "\xFF"}, signer, "new"), InputError);
  EXPECT_THROW(mint_token({longest, longest}, signer, longest), InputError);
}

TEST_F(TokenTest, OneFromAnotherLibraryPasses) {
  // Made by PyJWT 2.6, with the private key of 32 bytes of 1.
  const std::string token =
      "eyJhbGciOiJFZERTQSIsImtpZCI6IjhhODhlM2RkNzQwOWYxOTUiLCJ0eXAiOiJKV1QifQ.eyJzdWIiOiJqb1x1MDB"
      "lYmwiLCJhdWQiOiJ0YWxseWhvIiwiZXhwIjoxODAwMDAwNjAwLCJjbGllbnRfa2V5IjoiYWJhYmFiYWJhYmFiYWJhY"
      "mFiYWJhYmFiYWJhYmFiYWJhYmFiYWJhYmFiYWJhYmFiYWJhYmFiYWJhYmFiYWJhYiJ9.83Xycdld_NjetFurtT3jFH"
      "iwmEV2TO8KbU6OSh7Zno2-wk_t9TWlYNaZPt0oxVxXQk2DpTuY5YHUfDnroRbNDQ";
  const std::vector<std::string> keys{
      "8a88e3dd7409f195fd52db2d3cba5d72ca6709bf1d94121bf3748801b40f6f5c"};
  policy = {parse_trusted_keys(keys)};
  client.fill(0xAB);
  EXPECT_EQ(std::get<Claims>(verify_token(token, policy, client, now)),
            (Claims{"jo\u00EBl", "tallyho", now + 600, client}));
}

TEST(TrustedKeys, HaveTheIdGivenOrTheirFirstDigits) {
  const std::string hex = "0123456789abcdef" + std::string(48, '0');
  const auto keys = parse_trusted_keys(std::vector{hex, "kms:2026:" + hex});
  EXPECT_EQ(keys.at(0).id, "0123456789abcdef");
  EXPECT_EQ(keys.at(1).id, "kms:2026");
  EXPECT_EQ(crypto::to_hex(keys.at(1).key), hex);
  EXPECT_THROW(parse_trusted_keys(std::vector{hex, hex}), InputError);
  EXPECT_THROW(parse_trusted_keys(std::vector{hex + "0"}), InputError);
}

}  // namespace
}  // namespace tallyho::token
