#include "server/runtime/log.hpp"

#include <fmt/chrono.h>
#include <nlohmann/json.hpp>
#include <spdlog/async_logger.h>
#include <spdlog/details/thread_pool.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "shared/util/text.hpp"

namespace tallyho::runtime {
namespace {

constexpr std::size_t max_queued_lines = 2048;
constexpr std::size_t max_line_bytes = 4096;

constexpr std::array spdlog_levels{spdlog::level::info, spdlog::level::warn, spdlog::level::err};

/// The queue carries only text. So an entry of ours starts with its fields, between two of these,
/// which JSON never holds.
constexpr char fields_mark = '\x1F';

std::string_view take_fields(std::string_view& entry) {
  if (!entry.starts_with(fields_mark)) return {};
  const std::string_view fields = entry.substr(1, entry.find(fields_mark, 1) - 1);
  entry.remove_prefix(std::min(entry.size(), fields.size() + 2));
  return fields;
}

class LineFormatter : public spdlog::formatter {
 public:
  explicit LineFormatter(LogFormat format) : format_(format) {}

  void format(const spdlog::details::log_msg& entry, spdlog::memory_buf_t& line) override {
    const auto milliseconds = entry.time.time_since_epoch() / std::chrono::milliseconds(1);
    const std::string time =
        fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(milliseconds / 1000), milliseconds % 1000);
    const auto level = spdlog::level::to_string_view(entry.level);
    std::string_view message(entry.payload.data(), entry.payload.size());
    const std::string_view fields = take_fields(message);
    if (format_ == LogFormat::json) {
      fmt::format_to(std::back_inserter(line),
                     "{{\"time\":\"{}\",\"level\":\"{}\",\"message\":{}{}{}}}\n", time, level,
                     in_quotes(message), fields.empty() ? "" : ",", fields);
    } else {
      fmt::format_to(std::back_inserter(line), "{} {} {}\n", time, level,
                     plain_line(message, max_line_bytes));
    }
  }

  std::unique_ptr<spdlog::formatter> clone() const override {
    return std::make_unique<LineFormatter>(format_);
  }

 private:
  LogFormat format_;
};

}  // namespace

void describe(SettingTable& table, LogSettings& settings) {
  table.add_choice("log.format", settings.format, "Lines of text, or one JSON object a line.");
  table.add_choice("log.level", settings.level,
                   "The least that is logged. Joins, chat and the match's events are info.");
}

Log::Log(const LogSettings& settings)
    : format_(settings.format),
      writer_(std::make_shared<spdlog::details::thread_pool>(max_queued_lines, 1)),
      logger_(std::make_shared<spdlog::async_logger>(
          "tallyho", std::make_shared<spdlog::sinks::stderr_sink_mt>(), writer_,
          spdlog::async_overflow_policy::overrun_oldest)) {
  set_level(settings.level);
  logger_->set_formatter(std::make_unique<LineFormatter>(settings.format));
}

// The writer drains and is joined first, so that its use of the logger is plainly over.
Log::~Log() { writer_.reset(); }

void Log::set_level(LogLevel level) const { logger_->set_level(spdlog_levels[index_of(level)]); }

void Log::info(std::string_view message) const { write(LogLevel::info, message, nullptr); }
void Log::warn(std::string_view message) const { write(LogLevel::warning, message, nullptr); }
void Log::error(std::string_view message) const { write(LogLevel::error, message, nullptr); }

void Log::info(std::string_view message, const LogFields& fields) const {
  write(LogLevel::info, message, &fields);
}

void Log::warn(std::string_view message, const LogFields& fields) const {
  write(LogLevel::warning, message, &fields);
}

void Log::write(LogLevel level, std::string_view message, const LogFields* fields) const {
  std::string members;
  if (has_fields() && fields != nullptr && fields->is_object()) {
    members = fields->dump(-1, ' ', false, LogFields::error_handler_t::replace);
    members = members.substr(1, members.size() - 2);
  }
  logger_->log(spdlog_levels[index_of(level)], "{0}{1}{0}{2}", fields_mark, members, message);
}

// With control characters gone, this is also a JSON string.
std::string in_quotes(std::string_view text) {
  std::string result = "\"";
  for (const char c : plain_line(text, max_line_bytes)) {
    if (c == '"' || c == '\\') result += '\\';
    result += c;
  }
  return result + '"';
}

}  // namespace tallyho::runtime
