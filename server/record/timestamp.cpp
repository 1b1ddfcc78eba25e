#include "server/record/timestamp.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include <fmt/core.h>

#include "shared/util/error.hpp"

namespace tallyho::record {
namespace {

constexpr std::int64_t minute_ms = 60'000;
constexpr std::int64_t hour_ms = 60 * minute_ms;
constexpr std::int64_t day_ms = 24 * hour_ms;
constexpr std::size_t date_length = std::string_view("2026-03-14").size();

/// The numbers of "21:04:30.5". Each but the first is under 60, and only the last has decimals.
std::optional<std::vector<double>> sexagesimal(std::string_view text) {
  if (text.find_first_not_of("0123456789:.") != std::string_view::npos) return std::nullopt;
  std::vector<double> parts;
  for (const std::string_view piece : split(text, ":")) {
    const auto part = parse_number(piece);
    if (!part || *part >= (parts.empty() ? 1e9 : 60)) return std::nullopt;
    if (!parts.empty() && parts.back() != std::floor(parts.back())) return std::nullopt;
    parts.push_back(*part);
  }
  if (parts.size() > 3 || std::ssize(parts) != std::ranges::count(text, ':') + 1) {
    return std::nullopt;
  }
  return parts;
}

std::int64_t total_ms(const std::vector<double>& parts) {
  double seconds = 0;
  for (const double part : parts) seconds = seconds * 60 + part;
  return std::llround(seconds * 1000);
}

std::optional<Window> parse_offset(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const auto offset_ms = parse_duration_ms(text);
  if (!offset_ms) return std::nullopt;
  return Window{&Timestamp::offset_ms, *offset_ms, *offset_ms};
}

/// How far "", "Z", "+02", "+0200" or "-03:30" is ahead of UTC.
std::optional<std::int64_t> parse_zone(std::string_view text) {
  if (text.empty() || text == "Z") return 0;
  std::string digits(text.substr(1));
  if (digits.size() == 2) digits += "00";
  if (digits.size() == 4) digits.insert(digits.begin() + 2, ':');
  const auto parts = sexagesimal(digits);
  if (text[0] == 'Z' || !parts || parts->size() != 2 || parts->front() >= 24) return std::nullopt;
  return total_ms(*parts) * (text[0] == '-' ? -60 : 60);
}

/// A time of day and its zone, on the day that starts at `midnight`.
std::optional<Window> parse_clock(std::string_view text, UtcMs midnight) {
  const std::size_t zone_at = std::min(text.find_first_of("Z+-"), text.size());
  const auto zone = parse_zone(text.substr(zone_at));
  const auto parts = sexagesimal(text.substr(0, zone_at));
  if (!zone || !parts || parts->size() < 2 || parts->front() >= 24) return std::nullopt;
  const bool whole_minute = parts->size() == 2;
  const UtcMs from = midnight + total_ms(*parts) * (whole_minute ? 60 : 1) - *zone;
  return Window{&Timestamp::utc, from, whole_minute ? from + minute_ms : from};
}

std::optional<Window> parse_iso(std::string_view text) {
  using namespace std::chrono;
  const auto number = [&](std::size_t at, std::size_t length) {
    return static_cast<int>(parse_integer(text.substr(at, length)).value_or(0));
  };
  const year_month_day date = year(number(0, 4)) / number(5, 2) / number(8, 2);
  if (!date.ok() || (text[date_length] != 'T' && text[date_length] != ' ')) return std::nullopt;
  return parse_clock(text.substr(date_length + 1),
                     sys_days(date).time_since_epoch().count() * day_ms);
}

/// A time with no date is the last such that is not after `latest`.
std::optional<Window> parse_time(std::string_view text, UtcMs latest) {
  if (text.size() > date_length && text[4] == '-' && text[7] == '-') return parse_iso(text);
  if (text.starts_with('+') || text.find(':') == std::string_view::npos) return parse_offset(text);
  const auto first_day = parse_clock(text, -2 * day_ms);
  if (!first_day) return std::nullopt;
  const std::int64_t shift = (latest - first_day->from) / day_ms * day_ms;
  return Window{&Timestamp::utc, first_day->from + shift, first_day->to + shift};
}

}  // namespace

Window window_at(std::string_view time, int margin_ms, const Timestamp& first,
                 const Timestamp& last) {
  const auto named = parse_time(trim(time), last.utc + margin_ms);
  if (!named) {
    throw InputError(quote(time) +
                     " is not a time; write 21:04 or 21:04:30 in UTC, 2026-03-14T21:04:30Z, or an "
                     "offset into the match such as 90 or +1:30");
  }
  const Window window{named->clock, named->from - margin_ms, named->to + margin_ms};
  if (window.to < first.*window.clock || window.from > last.*window.clock) {
    throw InputError(fmt::format("{} is outside the recording, which runs from {} to {} ({} s)",
                                 quote(time), iso_time(first.utc), iso_time(last.utc),
                                 last.offset_ms / 1000));
  }
  return window;
}

std::optional<std::int64_t> parse_duration_ms(std::string_view text) {
  if (text.ends_with('s')) text.remove_suffix(1);
  const auto parts = sexagesimal(text);
  return parts ? std::optional(total_ms(*parts)) : std::nullopt;
}

std::string minutes_and_seconds(Seconds duration) {
  const auto whole = static_cast<std::int64_t>(duration);
  return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

std::string iso_time(UtcMs utc) {
  using namespace std::chrono;
  const year_month_day date{sys_days(days(utc / day_ms))};
  return fmt::format("{:04}-{:02}-{:02}T{}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock_time(utc));
}

std::string clock_time(UtcMs utc) {
  return fmt::format("{:02}:{:02}:{:02}.{:03}", utc % day_ms / hour_ms, utc % hour_ms / minute_ms,
                     utc % minute_ms / 1000, utc % 1000);
}

}  // namespace tallyho::record
