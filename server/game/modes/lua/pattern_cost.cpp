#include "server/game/modes/lua/pattern_cost.hpp"

#include <bitset>
#include <cctype>
#include <vector>

namespace tallyho::game::lua {
namespace {

using CharacterSet = std::bitset<256>;

/// Lua gives up on a pattern that nests its calls more deeply.
constexpr int max_depth = 200;
constexpr std::int64_t steps_per_set = 32;

/// One part of a pattern. Captures match nothing, and so have none.
struct Element {
  /// ? * + - or, for exactly one, 1. Otherwise $, b for a balanced pair, or f for a frontier.
  char kind = '1';
  CharacterSet set;
  char open = 0;
  char close = 0;
};

bool is_in_class(int character, int letter) {
  switch (letter) {
    case 'a': return std::isalpha(character) != 0;
    case 'c': return std::iscntrl(character) != 0;
    case 'd': return std::isdigit(character) != 0;
    case 'g': return std::isgraph(character) != 0;
    case 'l': return std::islower(character) != 0;
    case 'p': return std::ispunct(character) != 0;
    case 's': return std::isspace(character) != 0;
    case 'u': return std::isupper(character) != 0;
    case 'w': return std::isalnum(character) != 0;
    default: return std::isxdigit(character) != 0;
  }
}

/// What follows a % stands for.
CharacterSet escaped_set(unsigned char letter) {
  constexpr std::string_view letters = "acdglpsuwx";
  static const auto classes = [letters] {
    std::vector<CharacterSet> sets(letters.size());
    for (std::size_t i = 0; i < letters.size(); ++i) {
      for (int character = 0; character < 256; ++character)
        sets[i][character] = is_in_class(character, letters[i]);
    }
    return sets;
  }();
  const std::size_t index = letters.find(static_cast<char>(std::tolower(letter)));
  if (index == std::string_view::npos) return CharacterSet().set(letter);
  return std::isupper(letter) != 0 ? ~classes[index] : classes[index];
}

class Parser {
 public:
  explicit Parser(std::string_view pattern) : rest_(pattern) {}

  /// Nothing for a reference to a capture.
  std::optional<std::vector<Element>> parse() {
    std::vector<Element> elements;
    while (!rest_.empty()) {
      if (skip("(") || skip(")")) continue;
      if (rest_.size() > 1 && rest_[0] == '%' && rest_[1] >= '0' && rest_[1] <= '9')
        return std::nullopt;
      elements.push_back(element());
    }
    return elements;
  }

 private:
  bool skip(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  unsigned char take() {
    if (rest_.empty()) return 0;
    const char first = rest_.front();
    rest_.remove_prefix(1);
    return static_cast<unsigned char>(first);
  }

  Element element() {
    if (rest_ == "$") return {.kind = static_cast<char>(take())};
    if (skip("%b")) return {'b', {}, static_cast<char>(take()), static_cast<char>(take())};
    if (skip("%f")) return {'f', set()};
    Element single{.set = set()};
    if (!rest_.empty() && std::string_view("?*+-").find(rest_.front()) != std::string_view::npos)
      single.kind = static_cast<char>(take());
    return single;
  }

  CharacterSet set() {
    if (skip(".")) return CharacterSet().set();
    if (skip("%")) return escaped_set(take());
    if (!skip("[")) return CharacterSet().set(take());
    const bool is_complement = skip("^");
    CharacterSet members;
    // A ] that comes first is a member.
    for (bool is_first = true; !rest_.empty() && (is_first || !skip("]")); is_first = false)
      members |= skip("%") ? escaped_set(take()) : range();
    return is_complement ? ~members : members;
  }

  CharacterSet range() {
    const int first = take();
    const bool has_last = rest_.size() > 1 && rest_[0] == '-' && rest_[1] != ']';
    const int last = has_last && skip("-") ? take() : first;
    CharacterSet members;
    for (int character = first; character <= last; ++character) members.set(character);
    return members;
  }

  std::string_view rest_;
};

/// Tries the same ways as Lua does, in the same order.
class Walker {
 public:
  Walker(std::string_view subject, const std::vector<Element>& elements, std::int64_t limit)
      : subject_(subject), elements_(elements), limit_(limit) {}

  std::int64_t steps() const { return steps_; }

  /// Where a match of the elements from `index` on ends. Giving up counts as a match, to end it.
  std::optional<std::size_t> match(std::size_t at, std::size_t index,
                                   int depth) {  // NOLINT(misc-no-recursion)
    for (; index < elements_.size(); ++index) {
      if (++steps_ > limit_ || depth > max_depth) return subject_.size();
      const Element& element = elements_[index];
      if (std::string_view("?*+-").find(element.kind) != std::string_view::npos) {
        if (is_member(at, element)) return repeat(at, index, depth);
        if (element.kind == '+') return std::nullopt;
      } else if (!pass(at, element)) {
        return std::nullopt;
      }
    }
    return at;
  }

 private:
  bool is_member(std::size_t at, const Element& element) const {
    return at < subject_.size() && element.set[static_cast<unsigned char>(subject_[at])];
  }

  /// For an element that can match in only one way.
  bool pass(std::size_t& at, const Element& element) {
    if (element.kind == '$') return at == subject_.size();
    if (element.kind == '1') return is_member(at++, element);
    if (element.kind == 'f') {
      const bool was_in = at == 0 ? element.set[0] : is_member(at - 1, element);
      return !was_in && (at == subject_.size() ? element.set[0] : is_member(at, element));
    }
    if (at >= subject_.size() || subject_[at] != element.open) return false;
    for (int open = 1; ++at < subject_.size(); ++steps_) {
      open += subject_[at] == element.close ? -1 : static_cast<int>(subject_[at] == element.open);
      if (open == 0) return ++at > 0;
    }
    return false;
  }

  std::optional<std::size_t> repeat(std::size_t at, std::size_t index,
                                    int depth) {  // NOLINT(misc-no-recursion)
    const Element& element = elements_[index];
    if (element.kind == '-') {
      for (;; ++at) {
        if (const auto end = match(at, index + 1, depth + 1)) return end;
        if (!is_member(at, element)) return std::nullopt;
      }
    }
    std::size_t count = 1;
    while (element.kind != '?' && is_member(at + count, element)) ++count;
    steps_ += static_cast<std::int64_t>(count);
    for (const std::size_t least = element.kind == '+' ? 1 : 0;; --count) {
      if (const auto end = match(at + count, index + 1, depth + 1)) return end;
      if (count == least) return std::nullopt;
    }
  }

  std::string_view subject_;
  const std::vector<Element>& elements_;
  std::int64_t limit_;
  std::int64_t steps_ = 0;
};

}  // namespace

std::optional<std::int64_t> pattern_cost(std::string_view subject, std::string_view pattern,
                                         std::size_t start, Search search, std::int64_t limit) {
  const bool is_anchored = search != Search::unanchored && pattern.starts_with('^');
  const auto elements = Parser(pattern.substr(is_anchored ? 1 : 0)).parse();
  if (!elements) return std::nullopt;
  Walker walker(subject, *elements, limit);
  std::optional<std::size_t> last_end;
  for (std::size_t at = start; at <= subject.size() && walker.steps() <= limit;) {
    const std::optional<std::size_t> end = walker.match(at, 0, 0);
    if (is_anchored || (end && search == Search::first)) break;
    at = end && end != last_end ? *(last_end = end) : at + 1;
  }
  // Lua reads a set afresh for each character that it tests.
  const auto weight = 1 + static_cast<std::int64_t>(pattern.size()) / steps_per_set;
  return (walker.steps() + static_cast<std::int64_t>(pattern.size())) * weight;
}

}  // namespace tallyho::game::lua
