#pragma once

#include "server/record/timestamp.hpp"

namespace tallyho::record {

struct Verdict {
  Moment reached;        ///< the last tick that was run
  Tick ticks = 0;        ///< how many were
  bool differs = false;  ///< then `reached` is the first tick whose state does
  bool cut_off = false;
};

/// Plays a recording again through this build's rules, and compares the states. Takes any bytes:
/// throws InputError with the cause when they are damaged or over a limit.
Verdict verify(ByteView file);

}  // namespace tallyho::record
