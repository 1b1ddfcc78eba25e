// Helpers for tests of tallyho-client.
#pragma once

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "shared/util/io/file.hpp"
#include "tests/support/server_process.hpp"

namespace tallyho::test {

inline bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline nlohmann::json result_of(const Outcome& outcome, int exit_code = 0) {
  EXPECT_EQ(outcome.exit_code, exit_code) << outcome.err;
  return nlohmann::json::parse(outcome.out);
}

inline void expect_error(const Outcome& outcome, int exit_code, std::string_view cause) {
  EXPECT_EQ(outcome.exit_code, exit_code) << outcome.err;
  EXPECT_EQ(outcome.out, "");
  EXPECT_TRUE(holds(outcome.err, cause)) << outcome.err;
}

constexpr const char* markup_for_a_name = "server.name=<script>&";

/// The report of a run against a server that has `markup_for_a_name`.
inline std::string read_report(const std::string& path) {
  std::string html = read_file(path, 4 * mebibyte);
  EXPECT_TRUE(holds(html, "&lt;script&gt;&amp;"));
  for (const char* absent : {"<script", "src=", "href=", " nan", "-nan", " inf", "-inf"})
    EXPECT_FALSE(holds(html, absent)) << absent;
  return html;
}

}  // namespace tallyho::test
