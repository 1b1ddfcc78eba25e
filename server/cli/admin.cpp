#include <algorithm>

#include <fmt/chrono.h>
#include <nlohmann/json.hpp>

#include "server/cli/subcommands.hpp"
#include "server/ops/admin_command.hpp"
#include "server/ops/http_server.hpp"
#include "server/runtime/config_sources.hpp"
#include "shared/util/error.hpp"
#include "shared/util/http/client.hpp"

namespace tallyho::cli {
namespace {

constexpr Seconds health_timeout = 2;
constexpr Seconds command_timeout = 2 * http::limits::waiting_time;

struct AdminOptions {
  runtime::ConfigSources sources;
  bool json = false;
  std::string argument;
  std::string reason;
  int minutes = 0;
};

/// A subcommand, which has its route's name.
struct AdminVerb {
  const char* name;
  const char* help;
  const char* field = nullptr;  ///< that its argument fills
  const char* field_help = nullptr;
  void (*print)(const nlohmann::json&) = nullptr;  ///< set for those that only read
};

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
  for (const nlohmann::json& ban : answer.at("bans")) {
    const nlohmann::json& end = ban.at("expires_at");
    fmt::print("{}  {}  {}\n", ban.at("target").get<std::string>(),
               end.is_null() ? "for good"
                             : fmt::format("until {:%FT%TZ}", fmt::gmtime(end.get<std::time_t>())),
               runtime::in_quotes(ban.at("reason").get<std::string>()));
  }
}

constexpr const char* player_help = "A slot, a name or an account";
constexpr const char* target_help = "An account, an IP address, or a range such as 10.1.0.0/16";

constexpr auto admin_verbs = std::to_array<AdminVerb>({
    {.name = "status", .help = "Show the match and its players", .print = print_server_status},
    {"say", "Say something to everybody", "text", "One line"},
    {"kick", "Disconnect a player", "player", player_help},
    {"mute", "Stop a player's chat", "player", player_help},
    {"unmute", "Let a player chat again", "player", player_help},
    {"ban", "Shut somebody out", "target",
     "A player's slot or name, an account, an address or a range"},
    {"unban", "Lift a ban", "target", target_help},
    {.name = "bans", .help = "List the bans in force", .print = print_ban_list},
    {"map", "Change to another map of the rotation", "map", "Its name"},
    {"drain", "Refuse new players, and exit when the match ends or the server is empty"},
});

Address admin_address(const ops::HttpSettings& settings) {
  const auto address = ops::address_of(settings);
  if (!address) throw InputError("http.listen is off, so there is no server to call");
  return reachable(*address);
}

bool is_ban_target(std::string_view text) {
  return text.starts_with("key:") || text.starts_with("token:") || parse_ip_range(text);
}

std::string admin_body(const AdminVerb& verb, const AdminOptions& options) {
  nlohmann::json body = nlohmann::json::object();
  if (verb.field != nullptr) {
    const bool bans_player =
        verb.name == name_of(ops::AdminAction::ban) && !is_ban_target(options.argument);
    body[bans_player ? "player" : verb.field] = options.argument;
  }
  if (!options.reason.empty()) body["reason"] = options.reason;
  if (options.minutes > 0) body["minutes"] = options.minutes;
  return body.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

ExitCode run_admin_verb(const AdminVerb& verb, AdminOptions& options) {
  const ops::HttpSettings settings = options.sources.load().http;
  if (settings.admin_token.empty()) {
    throw InputError("no admin token: set TALLYHO_HTTP_ADMIN_TOKEN, or use --config or --token");
  }
  const Address server = admin_address(settings);
  const bool reads = verb.print != nullptr;
  const http::Response response =
      http::call(server,
                 {reads ? "GET" : "POST", fmt::format("/api/v1/admin/{}", verb.name),
                  reads ? "" : admin_body(verb, options), settings.admin_token},
                 command_timeout);

  const auto answer = nlohmann::json::parse(response.body, nullptr, false);
  if (!answer.is_object()) throw EnvironmentError(to_string(server) + " is not a Tallyho server");
  if (response.status >= http::internal_error) throw EnvironmentError(answer.value("error", ""));
  if (response.status != http::ok) throw InputError(answer.value("error", ""));
  if (options.json) {
    fmt::print("{}\n", response.body);
  } else if (reads) {
    verb.print(answer);
  } else {
    fmt::print("{}\n", answer.value("message", ""));
  }
  return ExitCode::success;
}

/// Never 3, as a container's health check has only 0 and 1.
ExitCode run_admin_health(AdminOptions& options) {
  const Address server = admin_address(options.sources.load().http);
  http::Response response;
  try {
    response = http::call(server, {"GET", "/healthz"}, health_timeout);
  } catch (const EnvironmentError& error) {
    response = {http::unavailable, error.what()};
  }
  const bool healthy = response.status == http::ok;
  const std::string_view message = trim(response.body);
  if (options.json) {
    fmt::print("{{\"healthy\":{},\"message\":{}}}\n", healthy, runtime::in_quotes(message));
  } else {
    fmt::print("{}\n", message);
  }
  return healthy ? ExitCode::success : ExitCode::check_failed;
}

}  // namespace

void add_admin_command(Subcommand root) {
  const auto options = std::make_shared<AdminOptions>();
  Subcommand admin = root.subcommand("admin", "Call a running server's admin API");
  const auto add = [&](const char* name, const char* help) {
    Subcommand command = admin.subcommand(name, help);
    options->sources.add_options(command);
    options->sources.add_shorthand(command, "--http ADDRESS:PORT", "http.listen",
                                   "The server. [127.0.0.1:27961]");
    command.flag("--json", options->json, "Print the answer as JSON.");
    return command;
  };
  add("health", "Exit 0 if the server is ticking, and 1 if not").on_run([options] {
    return run_admin_health(*options);
  });
  for (const AdminVerb& verb : admin_verbs) {
    Subcommand command = add(verb.name, verb.help);
    options->sources.add_shorthand(command, "--token TOKEN", "http.admin_token",
                                   "Other users can see this; prefer $TALLYHO_HTTP_ADMIN_TOKEN.");
    if (verb.field != nullptr) command.argument(verb.field, options->argument, verb.field_help);
    const auto action = from_name<ops::AdminAction>(verb.name);
    if (action == ops::AdminAction::kick || action == ops::AdminAction::ban) {
      command.option("--reason TEXT", options->reason, "What the player is told.");
    }
    if (action == ops::AdminAction::ban) {
      command.option("--minutes N", options->minutes, {0, ops::max_ban_minutes},
                     "How long it lasts; 0 is for good.");
    }
    command.on_run([options, &verb] { return run_admin_verb(verb, *options); });
  }
}

}  // namespace tallyho::cli
