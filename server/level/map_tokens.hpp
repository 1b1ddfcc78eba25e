// The tokeniser for .map files.
#pragma once

#include <string_view>

namespace tallyho::level {

/// Reads the text of a .map. What a token is depends on where it stands, since "{fence" is a
/// texture and not a brace, so the parser asks for the kind that it expects. Each call skips space
/// and comments first, and throws InputError when something else is there.
class MapTokens {
 public:
  /// Both views must outlive this object. Lines end in LF.
  MapTokens(std::string_view text, std::string_view file) : rest_(text), file_(file) {}

  /// The line of the next token.
  int line();

  bool at_end();
  bool next_is(char mark);

  /// Takes `mark` if it is next.
  bool accept(char mark);
  void expect(char mark);

  /// Takes `word`, in any letter case, if it is next.
  bool accept(std::string_view word);

  double number();

  /// Runs to a space or a bracket. `what` names it in the error, if there is none.
  std::string_view word(std::string_view what);

  /// Quoted, or else running to the next space.
  std::string_view texture();

  /// Without its quotes. Backslashes stay as they are.
  std::string_view quoted();

  /// As `quoted`, but it may run over several lines.
  std::string_view value();

  [[noreturn]] void fail_expecting(std::string_view what);

 private:
  void skip_space();
  std::string_view peek_word();
  std::string_view take(std::size_t bytes);

  std::string_view rest_;
  std::string_view file_;
  int line_ = 1;
};

}  // namespace tallyho::level
