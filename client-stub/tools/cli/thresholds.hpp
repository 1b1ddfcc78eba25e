// The conditions of --fail-if.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace tallyho::client {

/// A condition on one figure of a result, under which a run fails: "entity_age_p99_ms>250".
class Threshold {
 public:
  /// Throws InputError unless `text` compares one of `keys` with a number.
  Threshold(std::string_view text, std::span<const std::string_view> keys);

  const std::string& key() const { return key_; }

  /// Why the run fails, if it does. A figure that was not measured proves nothing, so it fails.
  std::optional<std::string> failure(std::optional<double> figure) const;

 private:
  std::string key_;
  std::size_t relation_ = 0;
  double limit_ = 0;
};

}  // namespace tallyho::client
