#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "server/cli/admin_verbs.hpp"
#include "server/cli/subcommands.hpp"
#include "server/ops/admin_command.hpp"
#include "server/ops/http_server.hpp"
#include "server/runtime/config_sources.hpp"
#include "shared/util/error.hpp"
#include "shared/util/http/client.hpp"

namespace tallyho::cli {
namespace {

constexpr Seconds health_timeout = 2;
constexpr Seconds command_timeout = http::limits::waiting_time + ops::max_command_time;

struct AdminOptions {
  runtime::ConfigSources sources;
  bool json = false;
  AdminArguments arguments;
};

Address admin_address(const ops::HttpSettings& settings) {
  const auto address = ops::address_of(settings);
  if (!address) throw InputError("http.listen is off, so there is no server to call");
  return reachable(*address);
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
                  reads ? "" : admin_body(verb, options.arguments), settings.admin_token},
                 command_timeout);

  const auto answer = nlohmann::json::parse(response.body, nullptr, false);
  if (!answer.is_object()) throw EnvironmentError(to_string(server) + " is not a Tallyho server");
  if (response.status >= http::internal_error) throw EnvironmentError(answer.value("error", ""));
  if (response.status != http::ok) throw InputError(answer.value("error", ""));
  options.json ? fmt::print("{}\n", response.body) : print_answer(verb, answer);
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

void add_arguments(Subcommand& command, const AdminVerb& verb, AdminArguments& arguments) {
  if (verb.first.field != nullptr)
    command.argument(verb.first.field, arguments.first, verb.first.help);
  if (verb.second.field != nullptr)
    command.argument(verb.second.field, arguments.second, verb.second.help);
  if (verb.has_reason)
    command.option("--reason TEXT", arguments.reason, "What the player is told.");
  if (!verb.has_length) return;
  command.option("--minutes N", arguments.minutes, {0, ops::max_ban_minutes},
                 "How long it lasts; 0 is for good.");
  command.flag("--replace", arguments.replace, "Even if one that lasts longer is in force.");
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
  for (const AdminVerb& verb : admin_verbs()) {
    Subcommand command = add(verb.name, verb.help);
    options->sources.add_shorthand(command, "--token TOKEN", "http.admin_token",
                                   "Other users can see this; prefer $TALLYHO_HTTP_ADMIN_TOKEN.");
    add_arguments(command, verb, options->arguments);
    command.on_run([options, &verb] { return run_admin_verb(verb, *options); });
  }
}

}  // namespace tallyho::cli
