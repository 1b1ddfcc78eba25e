#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "protocol/codec/enums.hpp"

namespace tallyho::protocol {

/// The data of an ENet disconnection is the reason plus one, as ENet reports a timeout with 0.
constexpr std::uint32_t disconnect_code(Reason reason) {
  return static_cast<std::uint32_t>(reason) + 1;
}
constexpr Reason reason_of_disconnect(std::uint32_t code) {
  return code == 0 ? Reason::timed_out : static_cast<Reason>(code - 1);
}

struct Goodbye {
  Reason reason = Reason::left;
  std::string text;
};

}  // namespace tallyho::protocol
