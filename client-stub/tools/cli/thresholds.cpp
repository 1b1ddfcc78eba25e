#include "client-stub/tools/cli/thresholds.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::client {
namespace {

struct Relation {
  std::string_view sign;
  bool (*holds)(double figure, double limit);
};

constexpr auto relations = std::to_array<Relation>({
    {">", [](double a, double b) { return a > b; }},
    {">=", [](double a, double b) { return a >= b; }},
    {"<", [](double a, double b) { return a < b; }},
    {"<=", [](double a, double b) { return a <= b; }},
    {"==", [](double a, double b) { return a == b; }},
    {"!=", [](double a, double b) { return a != b; }},
});

}  // namespace

Threshold::Threshold(std::string_view text, std::span<const std::string_view> keys) {
  constexpr std::string_view signs = "<>=!";
  const std::size_t start = std::min(text.find_first_of(signs), text.size());
  const std::size_t end = std::min(text.find_first_not_of(signs, start), text.size());
  const auto* relation =
      std::ranges::find(relations, text.substr(start, end - start), &Relation::sign);
  const auto limit = parse_number(trim(text.substr(end)));
  if (relation == relations.end() || !limit) {
    throw InputError(quote(text) +
                     " is not a figure, one of > >= < <= == != and a number, such as 'dropped>0'; "
                     "a shell needs the quotes");
  }
  key_ = to_lower(trim(text.substr(0, start)));
  if (std::ranges::find(keys, key_) == keys.end()) {
    const auto nearest = nearest_name(key_, keys);
    if (!nearest) throw InputError(not_one_of(key_, keys));
    throw InputError(
        fmt::format("unknown figure {}; did you mean {}?", quote(key_), quote(*nearest)));
  }
  relation_ = relation - relations.begin();
  limit_ = *limit;
}

std::optional<std::string> Threshold::failure(std::optional<double> figure) const {
  const auto& [sign, holds] = relations[relation_];
  if (figure && !holds(*figure, limit_)) return std::nullopt;
  return fmt::format("--fail-if {}{}{}: it {}", key_, sign, limit_,
                     figure ? fmt::format("is {:.6g}", *figure) : "was not measured");
}

}  // namespace tallyho::client
