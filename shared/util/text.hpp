// Splitting, parsing, decoding and cleaning text.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tallyho {

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);

/// The trimmed, non-empty pieces between any of the `separators`.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// The whole of `text` as a finite number, whatever the locale.
std::optional<double> parse_number(std::string_view text);
std::optional<std::int64_t> parse_integer(std::string_view text);

/// How many letters must be added, dropped or changed to make one of the other, case aside.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// The candidate that `word` is most likely a slip for, if any is close.
std::optional<std::string_view> nearest_name(std::string_view word,
                                             std::span<const std::string_view> candidates);

/// A piece of someone's input for an error message: in quotes, short, and on one line.
std::string quote(std::string_view text);

/// "'green' is not one of red, blue".
std::string not_one_of(std::string_view text, std::span<const std::string_view> names);

/// A text file's bytes as UTF-8 with LF line ends. Takes UTF-8, UTF-16 with a byte order mark or
/// Latin-1, and LF, CRLF or CR.
std::string decode_text(std::string_view bytes);

/// `text` as one line of valid UTF-8, at most `max_bytes` long. Control characters, line breaks
/// and direction overrides become spaces, and broken sequences U+FFFD.
std::string plain_line(std::string_view text, std::size_t max_bytes);

}  // namespace tallyho
