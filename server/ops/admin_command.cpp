#include "server/ops/admin_command.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "server/store/profile_json.hpp"
#include "shared/sim/match/match_info.hpp"
#include "shared/util/error.hpp"
#include "shared/util/setting_table.hpp"
#include "shared/util/text.hpp"

namespace tallyho::ops {
namespace {

/// The members of a request's object, each of which must be taken once.
class Fields {
 public:
  explicit Fields(std::string_view body)
      : json_(trim(body).empty() ? nlohmann::json::object()
                                 : nlohmann::json::parse(body, nullptr, false)) {
    if (!json_.is_object()) throw InputError("the body is not a JSON object");
  }

  bool has(const char* name) const { return json_.contains(name); }

  std::string text(const char* name, std::size_t max_bytes) {
    const nlohmann::json value = take(name);
    if (!value.is_string()) throw InputError(name, 0, "expected a string");
    const auto& given = value.get_ref<const std::string&>();
    if (given.size() > max_bytes) {
      throw InputError(name, 0, fmt::format("longer than {} bytes", max_bytes));
    }
    std::string line(trim(plain_line(given, max_bytes)));
    if (line.empty()) throw InputError(name, 0, "is empty");
    return line;
  }

  int integer(const char* name, Range<int> range) {
    const nlohmann::json value = take(name);
    if (!value.is_number_integer() || value < range.min || value > range.max) {
      throw InputError(name, 0,
                       fmt::format("expected a whole number from {} to {}", range.min, range.max));
    }
    return value.get<int>();
  }

  std::string player() {
    if (has("player") && json_["player"].is_number()) {
      return std::to_string(integer("player", {0, max_slots - 1}));
    }
    return text("player", max_word_bytes);
  }

  bool flag(const char* name) {
    const nlohmann::json value = has(name) ? take(name) : nlohmann::json(false);
    if (!value.is_boolean()) throw InputError(name, 0, "expected true or false");
    return value.get<bool>();
  }

  /// As a setting takes it, which may be empty.
  std::string value() {
    const nlohmann::json given = take("value");
    if (given.is_string()) return given.get<std::string>();
    if (given.is_number() || given.is_boolean()) return given.dump();
    throw InputError("value", 0, "expected a string, a number, true or false");
  }

  std::string key() { return to_lower(text("key", max_word_bytes)); }
  std::string target() { return store::parse_ban_target(text("target", max_word_bytes)); }
  std::string map() { return text("map", max_word_bytes); }
  std::string reason() { return has("reason") ? text("reason", store::max_ban_reason_bytes) : ""; }

  void refuse_the_rest() const {
    if (!json_.empty()) throw InputError("unknown field " + quote(json_.begin().key()));
  }

 private:
  static constexpr std::size_t max_word_bytes = 256;

  nlohmann::json take(const char* name) {
    if (!has(name)) throw InputError(name, 0, "is missing");
    nlohmann::json value = std::move(json_[name]);
    json_.erase(name);
    return value;
  }

  nlohmann::json json_;
};

void parse_length(AdminCommand& command, Fields& fields) {
  if (fields.has("minutes")) command.minutes = fields.integer("minutes", {1, max_ban_minutes});
  command.replace = fields.flag("replace");
}

void parse_ban(AdminCommand& command, Fields& fields) {
  if (fields.has("player") == fields.has("target")) {
    throw InputError("a ban needs either a player or a target");
  }
  if (fields.has("player")) command.player = fields.player();
  if (fields.has("target")) command.target = fields.target();
  parse_length(command, fields);
  command.reason = fields.reason();
}

nlohmann::json bans_json(const std::vector<store::Ban>& bans) {
  nlohmann::json lists;
  for (const store::BanKind kind : store::ban_kinds) lists[name_of(kind)] = nlohmann::json::array();
  for (const store::Ban& ban : bans)
    lists[name_of(ban.kind)].emplace_back(store::to_json(ban))["name"] = ban.name;
  return lists;
}

}  // namespace

AdminCommand parse_admin_command(AdminAction action, std::string_view body) {
  Fields fields(body);
  AdminCommand command{action};
  switch (action) {
    case AdminAction::say: command.text = fields.text("text", max_chat_bytes); break;
    case AdminAction::kick:
      command.player = fields.player();
      command.reason = fields.reason();
      break;
    case AdminAction::mute:
      command.player = fields.player();
      parse_length(command, fields);
      break;
    case AdminAction::unmute: command.player = fields.player(); break;
    case AdminAction::ban: parse_ban(command, fields); break;
    case AdminAction::unban: command.target = fields.target(); break;
    case AdminAction::map: command.map = fields.map(); break;
    case AdminAction::set:
      command.key = fields.key();
      command.value = fields.value();
      break;
    case AdminAction::reload:
    case AdminAction::bans:
    case AdminAction::drain: break;
  }
  fields.refuse_the_rest();
  return command;
}

std::string result_json(AdminAction action, const AdminResult& result) {
  nlohmann::json json{{"message", result.message}};
  if (action == AdminAction::bans) json = bans_json(result.bans);
  if (action == AdminAction::set || action == AdminAction::reload) {
    json["now"] = result.changed.now;
    json["next_match"] = result.changed.next_match;
    json["restart"] = result.changed.restart;
  }
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace tallyho::ops
