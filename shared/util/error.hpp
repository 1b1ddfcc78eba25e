// The two kinds of error that programs report, by whose fault they are.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace tallyho {

/// "farm.map:12: cause", or "farm.map: cause" when `line` is 0.
inline std::string located(std::string_view file, int line, std::string_view cause) {
  std::string text(file);
  if (line > 0) text += ":" + std::to_string(line);
  return text.append(": ").append(cause);
}

/// Something that the user wrote is wrong. Programs exit with 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InputError(std::string_view file, int line, std::string_view cause)
      : std::runtime_error(located(file, line, cause)) {}
};

/// The network or the machine failed. Programs exit with 3.
class EnvironmentError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace tallyho
