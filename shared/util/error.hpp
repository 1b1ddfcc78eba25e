// The two kinds of error that programs report, as exceptions. libtallyho has none of this.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include "shared/util/result.hpp"

namespace tallyho {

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

template <typename Value>
Value or_throw(Result<Value> result) {
  if (!result && result.error().kind == Error::Kind::input)
    throw InputError(result.error().message);
  if (!result) throw EnvironmentError(result.error().message);
  if constexpr (!std::is_void_v<Value>) return std::move(*result);
}

}  // namespace tallyho
