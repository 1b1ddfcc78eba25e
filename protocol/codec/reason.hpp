#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "shared/util/names.hpp"

namespace tallyho::protocol {

/// Why a connection was refused or ended. Values go on the wire: add new ones at the end.
enum class Reason : std::uint8_t {
  left,
  outdated,
  full,
  password,
  banned,
  restarting,
  kicked,
  timed_out,
  bad_message,
  flooding,
  too_slow,
  replaced,
  token_required,
  token_invalid,
  token_expired,
  too_many_connections,
  wrong_server_key
};

constexpr auto names_of(Reason) {
  return std::to_array<std::string_view>(
      {"left", "outdated", "full", "password", "banned", "restarting", "kicked", "timed_out",
       "bad_message", "flooding", "too_slow", "replaced", "token_required", "token_invalid",
       "token_expired", "too_many_connections", "wrong_server_key"});
}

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
