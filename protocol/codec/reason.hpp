// How a connection ends. Both the messages and the transports carry it.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "protocol/codec/enums.hpp"

namespace tallyho::protocol {

struct Goodbye {
  Reason reason = Reason::left;
  std::string text;
};

}  // namespace tallyho::protocol
