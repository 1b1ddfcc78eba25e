// Escapes text for HTML and SVG.
#pragma once

#include <string>
#include <string_view>

namespace tallyho::map_svg {

/// `text` as the content of an HTML or SVG element.
inline std::string escaped(std::string_view text) {
  std::string markup;
  for (const char c : text) {
    markup += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c);
  }
  return markup;
}

}  // namespace tallyho::map_svg
