// Errors as values. All that libtallyho is built from returns these, as game engines and
// WebAssembly do without exceptions. A program turns one into an exception with `or_throw`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <tl/expected.hpp>

namespace tallyho {

struct Error {
  /// Whose fault it is.
  enum class Kind : std::uint8_t {
    input,        ///< something that the user wrote is wrong
    environment,  ///< the network or the machine failed
  };

  Kind kind = Kind::input;
  std::string message;
};

template <typename Value = void>
using Result = tl::expected<Value, Error>;

/// What a function returns for a Result of any type that has gone wrong.
using Failure = tl::unexpected<Error>;

inline Failure input_failure(std::string message) {
  return Failure({Error::Kind::input, std::move(message)});
}

inline Failure environment_failure(std::string message) {
  return Failure({Error::Kind::environment, std::move(message)});
}

/// "farm.map:12: cause", or "farm.map: cause" when `line` is 0.
inline std::string located(std::string_view file, int line, std::string_view cause) {
  std::string text(file);
  if (line > 0) text += ":" + std::to_string(line);
  return text.append(": ").append(cause);
}

}  // namespace tallyho
