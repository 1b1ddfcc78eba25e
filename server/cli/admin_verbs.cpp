#include "server/cli/admin_verbs.hpp"

#include <algorithm>

#include <fmt/chrono.h>
#include <nlohmann/json.hpp>

#include "server/runtime/log.hpp"
#include "server/store/profile.hpp"
#include "shared/util/address.hpp"

namespace tallyho::cli {
namespace {

void print_server_status(const nlohmann::json& status) {
  const auto show = [](const nlohmann::json& value) {
    return value.is_string() ? value.get<std::string>() : value.dump();
  };
  // An older server does not say.
  const auto is_bot = [](const nlohmann::json& player) { return player.value("bot", false); };
  const nlohmann::json& players = status.at("players");
  const auto bots = std::count_if(players.begin(), players.end(), is_bot);
  fmt::print("{} is {}: {} on {}, red {} blue {}, {} of {} players{}\n", show(status.at("name")),
             show(status.at("state")), show(status.at("phase")), show(status.at("map")),
             show(status.at("teams").at("red")), show(status.at("teams").at("blue")),
             std::ssize(players) - bots, show(status.at("max_players")),
             bots > 0 ? fmt::format(", and bots: {}", bots) : "");
  constexpr std::string_view row = "{:>4}  {:<20}  {:<9}  {:>5}  {:>4}  {:<21}  {}{}\n";
  fmt::print(row, "slot", "name", "team", "score", "ping", "address", "account", "");
  for (const nlohmann::json& player : players) {
    const auto cell = [&](const char* name) { return show(player.at(name)); };
    fmt::print(row, cell("slot"), runtime::in_quotes(cell("name")), cell("team"), cell("score"),
               cell("ping_ms"), cell("address"), is_bot(player) ? "bot" : cell("account"),
               player.at("muted").get<bool>() ? "  muted" : "");
  }
}

void print_ban_list(const nlohmann::json& answer) {
  for (const auto& [list, suffix] : {std::pair("bans", ""), std::pair("mutes", "  muted")}) {
    // An older server has no mutes or names to give.
    for (const nlohmann::json& ban : answer.value(list, nlohmann::json::array())) {
      const nlohmann::json& end = ban.at("expires_at");
      const std::string name = ban.value("name", "");
      fmt::print("{}  {}  {}{}{}\n", ban.at("target").get<std::string>(),
                 end.is_null()
                     ? "for good"
                     : fmt::format("until {:%FT%TZ}", fmt::gmtime(end.get<std::time_t>())),
                 runtime::in_quotes(ban.at("reason").get<std::string>()),
                 name.empty() ? "" : "  as " + runtime::in_quotes(name), suffix);
    }
  }
}

constexpr AdminVerb::Argument player_argument{"player", "A slot, a name or an account"};

constexpr auto verb_table = std::to_array<AdminVerb>({
    {.name = "status", .help = "Show the match and its players", .print = print_server_status},
    {"say", "Say something to everybody", {"text", "One line"}},
    {.name = "kick", .help = "Disconnect a player", .first = player_argument, .has_reason = true},
    {.name = "mute", .help = "Stop a player's chat", .first = player_argument, .has_length = true},
    {"unmute", "Let a player chat again", player_argument},
    {.name = "ban",
     .help = "Shut somebody out",
     .first = {"target", "A player's slot or name, an account, an address or a range"},
     .has_reason = true,
     .has_length = true},
    {"unban",
     "Lift a ban",
     {"target", "An account, an IP address, or a range such as 10.1.0.0/16"}},
    {.name = "bans", .help = "List the bans and mutes in force", .print = print_ban_list},
    {"map", "Change to another map of the rotation", {"map", "Its name"}},
    {"set",
     "Change one setting, until the next reload or restart",
     {"key", "Such as movement.speed"},
     {"value", "As --set takes it"}},
    {"reload", "Read the config and the scripts again"},
    {"drain", "Refuse new players, and exit when the match ends or nobody plays"},
});

bool is_ban_target(std::string_view text) {
  return store::has_account_prefix(text) || parse_ip_range(text);
}

}  // namespace

std::span<const AdminVerb> admin_verbs() { return verb_table; }

std::string admin_body(const AdminVerb& verb, const AdminArguments& arguments) {
  nlohmann::json body = nlohmann::json::object();
  if (verb.first.field != nullptr) {
    const bool bans_player =
        verb.name == std::string_view("ban") && !is_ban_target(arguments.first);
    body[bans_player ? "player" : verb.first.field] = arguments.first;
  }
  if (verb.second.field != nullptr) body[verb.second.field] = arguments.second;
  if (!arguments.reason.empty()) body["reason"] = arguments.reason;
  if (arguments.minutes > 0) body["minutes"] = arguments.minutes;
  if (arguments.replace) body["replace"] = true;
  return body.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void print_answer(const AdminVerb& verb, const nlohmann::json& answer) {
  verb.print != nullptr ? verb.print(answer) : fmt::print("{}\n", answer.value("message", ""));
}

}  // namespace tallyho::cli
