#include "shared/util/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <optional>

#include <fast_float/fast_float.h>
#include <utf8/unchecked.h>

namespace tallyho {
namespace {

constexpr std::size_t max_quoted_bytes = 60;

char lower_letter(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

template <typename Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const char* end = text.data() + text.size();
  // Not every standard library reads floating-point numbers yet.
  const auto [stop, error] = [&] {
    if constexpr (std::is_integral_v<Number>) {
      return std::from_chars(text.data(), end, value);
    } else {
      return fast_float::from_chars(text.data(), end, value);
    }
  }();
  if (error != std::errc{} || stop != end) return std::nullopt;
  return value;
}

constexpr char16_t replacement_character = 0xFFFD;

void append_utf8(std::string& out, char32_t code) {
  utf8::unchecked::append(code, std::back_inserter(out));
}

/// Takes one character off the front of `text`; a broken sequence loses one byte.
std::optional<char32_t> take_utf8(std::string_view& text) {
  constexpr std::size_t longest_sequence = 4;
  const std::string_view front = text.substr(0, longest_sequence);
  const char* next = front.data();
  const bool valid = utf8::find_invalid(front.begin(), front.end()) != front.begin();
  const auto code = valid ? std::optional<char32_t>(utf8::unchecked::next(next)) : std::nullopt;
  text.remove_prefix(valid ? next - front.data() : 1);
  return code;
}

/// Half of a surrogate pair, or of a unit, becomes U+FFFD.
std::string from_utf16(std::string_view bytes, bool big_endian) {
  std::u16string units;
  for (; bytes.size() >= 2; bytes.remove_prefix(2)) {
    units += static_cast<char16_t>(static_cast<unsigned char>(bytes[!big_endian]) << 8 |
                                   static_cast<unsigned char>(bytes[big_endian]));
  }
  if (!bytes.empty()) units += replacement_character;
  // The library takes whatever follows a high surrogate for the low one.
  for (std::size_t i = 0; i < units.size(); ++i) {
    if ((units[i] & 0xFC00) == 0xD800 && (units[i + 1] & 0xFC00) != 0xDC00)
      units[i] = replacement_character;
  }
  std::string text;
  utf8::unchecked::utf16to8(units.begin(), units.end(), std::back_inserter(text));
  std::string valid;
  utf8::unchecked::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
  return valid;
}

bool breaks_a_line_of_text(char32_t code) {
  const bool control = code < 0x20 || (code >= 0x7F && code <= 0x9F);
  const bool separator_or_override = code >= 0x2028 && code <= 0x202E;
  const bool isolate = code >= 0x2066 && code <= 0x2069;
  return control || separator_or_override || isolate;
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\r\n\f\v";
  const std::size_t first = text.find_first_not_of(space);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(space) - first + 1);
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  std::transform(lower.begin(), lower.end(), lower.begin(), lower_letter);
  return lower;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return lower_letter(x) == lower_letter(y); });
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(separators), text.size());
    if (const auto piece = trim(text.substr(0, end)); !piece.empty()) pieces.push_back(piece);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::optional<double> parse_number(std::string_view text) {
  const auto value = parse_whole_text<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  return parse_whole_text<std::int64_t>(text);
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (lower_letter(letter) != lower_letter(b[j - 1]));
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::optional<std::string_view> nearest_name(std::string_view word,
                                             std::span<const std::string_view> candidates) {
  std::optional<std::string_view> nearest;
  std::size_t best = word.size() / 2 + 1;
  for (const std::string_view candidate : candidates) {
    const std::size_t distance = edit_distance(word, candidate);
    if (distance < best) {
      best = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string quote(std::string_view text) {
  return "'" + plain_line(text, max_quoted_bytes) + (text.size() > max_quoted_bytes ? "...'" : "'");
}

std::string not_one_of(std::string_view text, std::span<const std::string_view> names) {
  std::string message = quote(text) + " is not one of ";
  for (const std::string_view& name : names) {
    message.append(&name == names.data() ? "" : ", ").append(name);
  }
  return message;
}

std::string decode_text(std::string_view bytes) {
  std::string converted;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    converted = from_utf16(bytes.substr(2), bytes.front() == '\xFE');
    bytes = converted;
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);

  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    const auto latin1 = static_cast<unsigned char>(bytes.front());
    const char32_t code = take_utf8(bytes).value_or(latin1);
    if (code != '\r') {
      append_utf8(text, code);
    } else if (!bytes.starts_with('\n') && !bytes.starts_with("\r\n")) {
      text += '\n';
    }
  }
  return text;
}

std::string plain_line(std::string_view text, std::size_t max_bytes) {
  std::string line;
  while (!text.empty()) {
    const std::size_t before = line.size();
    const char32_t code = take_utf8(text).value_or(replacement_character);
    append_utf8(line, breaks_a_line_of_text(code) ? ' ' : code);
    if (line.size() > max_bytes) return line.substr(0, before);
  }
  return line;
}

}  // namespace tallyho
