// Checks an error's message.
#pragma once

#include <string>

#include "shared/util/error.hpp"

namespace tallyho::test {

/// The message of the error that `action` throws.
template <typename Error = InputError, typename Action>
std::string error_from(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(no error)";
}

}  // namespace tallyho::test
