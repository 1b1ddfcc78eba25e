// Where the results of matches go.
#pragma once

#include "shared/util/http/client.hpp"
#include "shared/util/setting_table.hpp"
#include "shared/util/text.hpp"

namespace tallyho::ops {

struct ResultSettings {
  std::string url;
  std::string secret;

  friend bool operator==(const ResultSettings&, const ResultSettings&) = default;
};

inline void describe(SettingTable& table, ResultSettings& settings) {
  const auto parse = [&settings](std::string_view text) -> Result<> {
    if (!trim(text).empty()) {
      if (const auto url = http::parse_url(trim(text)); !url) return Failure(url.error());
    }
    settings.url = trim(text);
    return {};
  };
  table.add({"results.url", "Where each finished match is POSTed as JSON; empty for nowhere.", "",
             SettingType::text, parse, [&settings] { return settings.url; }});
  table.add_secret("results.secret", settings.secret, "The key that results are signed with.");
}

}  // namespace tallyho::ops
