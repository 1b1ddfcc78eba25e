#include "protocol/transport/cookies.hpp"

#include <array>
#include <bit>

namespace tallyho::protocol {
namespace {

constexpr Seconds cookie_period = 30;

std::uint64_t hash_of(const crypto::Secret& key, IpAddress ip, std::uint32_t port,
                      std::uint32_t period) {
  const struct {
    IpAddress ip;
    std::uint32_t port;
    std::uint32_t period;
  } parts{ip, port, period};
  return crypto::keyed_hash(key, std::bit_cast<std::array<std::uint8_t, sizeof parts>>(parts));
}

}  // namespace

std::uint32_t Cookies::issue(Address to, Seconds now) const {
  const auto period = static_cast<std::uint32_t>(static_cast<std::int64_t>(now / cookie_period));
  // Never 0 or all ones, which is what a sender with no cookie yet puts in its place.
  return static_cast<std::uint32_t>(hash_of(key_, to.ip, to.port, period) % 0xFFFFFFFE) + 1;
}

bool Cookies::accepts(std::uint32_t cookie, Address from, Seconds now) const {
  return cookie == issue(from, now) || cookie == issue(from, now - cookie_period);
}

std::uint64_t Cookies::hash(IpAddress ip) const { return hash_of(key_, ip, ~0U, 0); }

}  // namespace tallyho::protocol
