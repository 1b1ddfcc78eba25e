// The server's log, as text or JSON.
#pragma once

#include <array>
#include <memory>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "shared/util/setting_table.hpp"

namespace spdlog {
class logger;
namespace details {
class thread_pool;
}
}  // namespace spdlog

namespace tallyho::runtime {

enum class LogFormat : std::uint8_t { text, json };
enum class LogLevel : std::uint8_t { info, warning, error };

constexpr auto names_of(LogFormat) { return std::to_array<std::string_view>({"text", "json"}); }
constexpr auto names_of(LogLevel) {
  return std::to_array<std::string_view>({"info", "warning", "error"});
}

struct LogSettings {
  LogFormat format = LogFormat::text;
  LogLevel level = LogLevel::info;
};

void describe(SettingTable& table, LogSettings& settings);

/// An object, whose members a line of JSON has beside its message.
using LogFields = nlohmann::ordered_json;

/// Writes to stderr from a thread of its own, so a caller never waits. If stderr is stuck for long
/// enough to fill the queue, the oldest lines give way. Each message is one line, whatever it
/// holds.
class Log {
 public:
  explicit Log(const LogSettings& settings);
  ~Log();

  void info(std::string_view message) const;
  void warn(std::string_view message) const;
  void error(std::string_view message) const;

  void info(std::string_view message, const LogFields& fields) const;
  void warn(std::string_view message, const LogFields& fields) const;

  /// Whether fields are worth making.
  bool has_fields() const { return format_ == LogFormat::json; }
  void set_level(LogLevel level) const;

  const std::shared_ptr<spdlog::logger>& logger() const { return logger_; }

 private:
  void write(LogLevel level, std::string_view message, const LogFields* fields) const;

  LogFormat format_;
  std::shared_ptr<spdlog::details::thread_pool> writer_;
  std::shared_ptr<spdlog::logger> logger_;
};

/// A player's text in double quotes, escaped so that it cannot pass for the rest of a line.
std::string in_quotes(std::string_view text);

}  // namespace tallyho::runtime
