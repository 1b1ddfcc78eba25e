#include "server/net/sessions/player_names.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>

#include <fmt/format.h>
#include <utf8proc.h>

#include "shared/util/address.hpp"
#include "shared/util/text.hpp"

namespace tallyho::net {
namespace {

utf8proc_int32_t blank_to_space(utf8proc_int32_t code, void* /*context*/) {
  constexpr utf8proc_int32_t blank_braille = 0x2800;
  return utf8proc_category(code) == UTF8PROC_CATEGORY_ZS || code == blank_braille ? ' ' : code;
}

/// Without what Unicode calls default ignorable, and with `space` between words.
std::string normalised(std::string_view name, int options, std::string_view space) {
  utf8proc_uint8_t* mapped = nullptr;
  const auto size = utf8proc_map_custom(
      reinterpret_cast<const utf8proc_uint8_t*>(name.data()), std::ssize(name), &mapped,
      static_cast<utf8proc_option_t>(options | UTF8PROC_COMPOSE | UTF8PROC_IGNORE), blank_to_space,
      nullptr);
  const std::unique_ptr<void, decltype(&std::free)> owner(mapped, std::free);
  if (size <= 0) return "";
  const std::string_view text(reinterpret_cast<const char*>(mapped), size);
  return fmt::format("{}", fmt::join(split(text, " "), space));
}

std::string shortened(std::string_view name, std::size_t room) {
  return std::string(trim(plain_line(name, room)));
}

bool passes_for_another_thing(const std::string& comparable) {
  return parse_integer(comparable) || parse_ip_range(comparable) ||
         comparable.starts_with("key:") || comparable.starts_with("token:") ||
         comparable == "server" || comparable == "theserver" || comparable == "theworld";
}

}  // namespace

std::string comparable_name(std::string_view name) {
  return normalised(name, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK, "");
}

std::string distinct_name(std::string_view wanted, Slot slot,
                          const std::function<bool(const std::string&)>& is_taken) {
  // Cut before it is judged, as composing can lengthen it.
  std::string base =
      shortened(normalised(plain_line(wanted, max_name_bytes), 0, " "), max_name_bytes);
  const std::string comparable = comparable_name(base);
  if (comparable.empty()) base = fmt::format("player {}", slot);
  if (passes_for_another_thing(comparable)) base = shortened("player " + base, max_name_bytes);

  std::string name = base;
  for (int number = 2; is_taken(comparable_name(name)); ++number) {
    const std::string suffix = fmt::format(" ({})", number);
    name = shortened(base, max_name_bytes - suffix.size()) + suffix;
  }
  return name;
}

}  // namespace tallyho::net
