// Stateless cookies, against forged source addresses.
#pragma once

#include "protocol/crypto/primitives.hpp"
#include "shared/util/address.hpp"
#include "shared/util/ticks.hpp"

namespace tallyho::protocol {

/// Proof that a sender can receive at the address that it claims, with nothing stored per sender.
/// A cookie is good for 30 to 60 seconds.
class Cookies {
 public:
  std::uint32_t issue(Address to, Seconds now) const;
  bool accepts(std::uint32_t cookie, Address from, Seconds now) const;

  /// A hash of the address that a stranger cannot steer.
  std::uint64_t hash(IpAddress ip) const;

 private:
  crypto::Secret key_ = crypto::Secret::random();
};

}  // namespace tallyho::protocol
