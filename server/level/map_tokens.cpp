#include "server/level/map_tokens.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::level {
namespace {

/// Control characters count too: old editors end a file with a NUL or a Ctrl-Z.
bool is_map_space(char c) { return static_cast<unsigned char>(c) <= ' '; }

bool ends_word(char c) {
  return is_map_space(c) || c == '(' || c == ')' || c == '[' || c == ']' || c == '{' || c == '}' ||
         c == ';' || c == '/';
}

std::string_view up_to(std::string_view text, bool (*stops)(char)) {
  return {text.begin(), std::ranges::find_if(text, stops)};
}

}  // namespace

void MapTokens::skip_space() {
  while (!rest_.empty()) {
    if (is_map_space(rest_.front())) {
      // The end of the file belongs to the last line, not to one after it.
      if (rest_.front() == '\n' && rest_.size() > 1) ++line_;
      rest_.remove_prefix(1);
    } else if (rest_.front() == ';' || rest_.starts_with("//")) {
      take(std::min(rest_.find('\n'), rest_.size()));
    } else {
      return;
    }
  }
}

std::string_view MapTokens::take(std::size_t bytes) {
  const std::string_view taken = rest_.substr(0, bytes);
  rest_.remove_prefix(bytes);
  return taken;
}

std::string_view MapTokens::peek_word() {
  skip_space();
  return up_to(rest_, ends_word);
}

int MapTokens::line() {
  skip_space();
  return line_;
}

bool MapTokens::at_end() {
  skip_space();
  return rest_.empty();
}

bool MapTokens::next_is(char mark) { return !at_end() && rest_.front() == mark; }

bool MapTokens::accept(char mark) {
  if (!next_is(mark)) return false;
  take(1);
  return true;
}

void MapTokens::expect(char mark) {
  if (!accept(mark)) fail_expecting(quote({&mark, 1}));
}

bool MapTokens::accept(std::string_view word) {
  if (!equal_ignoring_case(peek_word(), word)) return false;
  take(word.size());
  return true;
}

double MapTokens::number() {
  const std::string_view text = peek_word();
  const std::optional<double> value = parse_number(text);
  if (!value) {
    fail_expecting(text.find(',') == std::string_view::npos ? "a number"
                                                            : "a number with a point, not a comma");
  }
  take(text.size());
  return *value;
}

std::string_view MapTokens::word(std::string_view what) {
  const std::string_view text = peek_word();
  if (text.empty()) fail_expecting(what);
  return take(text.size());
}

std::string_view MapTokens::texture() {
  if (next_is('"')) return quoted();
  if (at_end()) fail_expecting("a texture's name");
  return take(up_to(rest_, is_map_space).size());
}

std::string_view MapTokens::quoted() {
  if (!accept('"')) fail_expecting("text in quotes");
  const auto closes = [this](std::size_t at) { return at < rest_.size() && rest_[at] == '"'; };
  std::size_t end = rest_.find_first_of("\"\n");
  if (!closes(end)) throw InputError(file_, line_, "a quote is not closed on its line");
  // Some editors escape a quote, while others end a path with a backslash. Only an escaped quote
  // has another after it on the line.
  while (end > 0 && rest_[end - 1] == '\\') {
    const std::size_t next = rest_.find_first_of("\"\n", end + 1);
    if (!closes(next)) break;
    end = next;
  }
  return take(end + 1).substr(0, end);
}

std::string_view MapTokens::value() {
  if (!next_is('"')) return quoted();
  const std::size_t end = rest_.find('"', 1);
  if (end == std::string_view::npos) return quoted();
  const auto breaks = std::ranges::count(rest_.substr(0, end), '\n');
  // When a quote is missing, the next one opens a key, and has a word after it.
  const bool is_closed =
      end + 1 == rest_.size() || is_map_space(rest_[end + 1]) || rest_[end + 1] == '}';
  if (breaks == 0 || !is_closed) return quoted();
  line_ += static_cast<int>(breaks);
  return take(end + 1).substr(1, end - 1);
}

void MapTokens::fail_expecting(std::string_view what) {
  const std::string found = at_end() ? "the end of the file" : quote(up_to(rest_, is_map_space));
  throw InputError(file_, line_, fmt::format("expected {}, but found {}", what, found));
}

}  // namespace tallyho::level
