#include "shared/util/unicode.hpp"

#include <array>
#include <bit>
#include <optional>

namespace tallyho {
namespace {

constexpr char32_t replacement_character = 0xFFFD;

bool is_surrogate(char32_t code) { return code >= 0xD800 && code <= 0xDFFF; }

void append_utf8(std::string& out, char32_t code) {
  if (code < 0x80) {
    out += static_cast<char>(code);
    return;
  }
  const int trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out += static_cast<char>((0xFF80U >> trailing) | (code >> (6 * trailing)));
  for (int i = trailing - 1; i >= 0; --i) out += static_cast<char>(0x80 | ((code >> 6 * i) & 0x3F));
}

/// Takes one character off the front of `text`; a broken sequence loses one byte.
std::optional<char32_t> take_utf8(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  const std::size_t trailing = std::countl_one(lead) - 1;
  if (trailing < 1 || trailing > 3 || trailing > text.size()) return std::nullopt;
  char32_t code = lead & (0x3FU >> trailing);
  for (const char byte : text.substr(0, trailing)) {
    if ((byte & 0xC0) != 0x80) return std::nullopt;
    code = (code << 6) | (byte & 0x3F);
  }
  constexpr std::array<char32_t, 4> shortest{0, 0x80, 0x800, 0x10000};
  if (code < shortest[trailing] || code > 0x10FFFF || is_surrogate(code)) return std::nullopt;
  text.remove_prefix(trailing);
  return code;
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    if (at + 1 >= bytes.size()) return replacement_character;
    return static_cast<unsigned char>(bytes[at + !big_endian]) << 8 |
           static_cast<unsigned char>(bytes[at + big_endian]);
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xFC00) == 0xD800 && (unit(at + 2) & 0xFC00) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    append_utf8(text, is_surrogate(code) ? replacement_character : code);
  }
  return text;
}

bool breaks_a_line_of_text(char32_t code) {
  const bool control = code < 0x20 || (code >= 0x7F && code <= 0x9F);
  const bool separator_or_override = code >= 0x2028 && code <= 0x202E;
  const bool isolate = code >= 0x2066 && code <= 0x2069;
  return control || separator_or_override || isolate;
}

}  // namespace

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
