// Times in a recording, and how people write them.
#pragma once

#include <limits>
#include <string>
#include <string_view>

#include "server/record/records.hpp"

namespace tallyho::record {

/// A point in a recording, in each of the ways that it can be told.
struct Timestamp {
  Tick tick = 0;
  std::int64_t offset_ms = 0;  ///< of play since the start, which a stalled server does not add to
  UtcMs utc = 0;
};

/// An interval of a recording, by one of its two clocks. Unless told otherwise it is the whole.
struct Window {
  std::int64_t Timestamp::*clock = &Timestamp::offset_ms;
  std::int64_t from = 0;
  std::int64_t to = std::numeric_limits<std::int64_t>::max();

  bool contains(const Timestamp& moment) const {
    return moment.*clock >= from && moment.*clock <= to;
  }
};

/// What `time` names in a recording that runs from `first` to `last`, and `margin_ms` each side.
/// It takes a UTC clock time ("21:04" is that whole minute), an ISO 8601 time, or an offset ("90",
/// "90s", "+1:30"). Throws InputError when it is none of these, or outside the recording.
Window window_at(std::string_view time, int margin_ms, const Timestamp& first,
                 const Timestamp& last);

/// "90", "90s", "1:30.5" or "1:02:03". Empty when it is none of these.
std::optional<std::int64_t> parse_duration_ms(std::string_view text);

/// "1:30"
std::string minutes_and_seconds(Seconds duration);

/// "2026-03-14T21:04:30.125Z"
std::string iso_time(UtcMs utc);

/// "21:04:30.125"
std::string clock_time(UtcMs utc);

}  // namespace tallyho::record
