#include "server/net/gateway/cookies.hpp"

#include <array>

namespace tallyho::net {
namespace {

constexpr Seconds cookie_period = 30;

std::uint64_t hash_words(const crypto::Secret& key, const std::array<std::uint32_t, 3>& words) {
  return crypto::keyed_hash(key,
                            {reinterpret_cast<const std::uint8_t*>(words.data()), sizeof words});
}

}  // namespace

std::uint32_t Cookies::issue(protocol::Address to, Seconds now) const {
  const auto period = static_cast<std::uint32_t>(static_cast<std::int64_t>(now / cookie_period));
  // Never 0 or all ones, which is what a sender with no cookie yet puts in its place.
  return static_cast<std::uint32_t>(hash_words(key_, {to.ip, to.port, period}) % 0xFFFFFFFE) + 1;
}

bool Cookies::accepts(std::uint32_t cookie, protocol::Address from, Seconds now) const {
  return cookie == issue(from, now) || cookie == issue(from, now - cookie_period);
}

std::uint64_t Cookies::hash(std::uint32_t ip) const { return hash_words(key_, {ip, ~0U, 0}); }

}  // namespace tallyho::net
