#include "tests/support/server_process.hpp"

#include <csignal>

#include "shared/util/error.hpp"
#include "shared/util/http/client.hpp"

namespace tallyho::test {
namespace {

std::vector<std::string> serve_command(const std::string& subcommand,
                                       const std::vector<std::string>& flags,
                                       const std::vector<std::string>& launcher) {
  std::vector<std::string> command{program_path("tallyho-server"),
                                   subcommand,
                                   "--bind",
                                   "127.0.0.1",
                                   "--port",
                                   "0",
                                   "--http",
                                   "127.0.0.1:0"};
  command.insert(command.end(), flags.begin(), flags.end());
  command.insert(command.begin(), launcher.begin(), launcher.end());
  return command;
}

}  // namespace

ServerProcess::ServerProcess(const std::vector<std::string>& flags,
                             std::vector<std::string> environment, const std::string& subcommand,
                             const std::vector<std::string>& launcher)
    : Process(serve_command(subcommand, flags, launcher), std::move(environment)) {
  constexpr std::string_view ready = "listening on ";
  eventually([&] { return !running() || err().find(ready) != std::string::npos; });
  if (!running()) throw EnvironmentError("the server did not start:\n" + err());
  address_ = word_after(ready);
}

http::Response ServerProcess::call(const http::Request& request) const {
  return http::call(or_throw(resolve_address(http_address())), request, timeout.count());
}

http::Response ServerProcess::get(const std::string& path, const std::string& token) const {
  return call({"GET", path, "", token});
}

http::Response ServerProcess::post(const std::string& path, const std::string& body,
                                   const std::string& token) const {
  return call({"POST", path, body, token});
}

Outcome ServerProcess::admin(std::vector<std::string> words) const {
  words.insert(words.begin(), "admin");
  return run("tallyho-server", words,
             {"TALLYHO_HTTP_LISTEN=" + http_address(), "TALLYHO_HTTP_ADMIN_TOKEN=" + token()});
}

double ServerProcess::metric(const std::string& sample) const {
  const std::string text = get("/metrics").body;
  const std::size_t line = text.find('\n' + sample + ' ');
  if (line == std::string::npos) throw EnvironmentError("there is no metric " + sample);
  return std::stod(text.substr(line + sample.size() + 2));
}

bool ServerProcess::logs(std::string_view text) const {
  return eventually([&] { return err().find(text) != std::string::npos; });
}

int ServerProcess::count_logged(std::string_view text) const {
  const std::string log = err();
  int count = 0;
  for (auto at = log.find(text); at != std::string::npos; at = log.find(text, at + 1)) ++count;
  return count;
}

std::string ServerProcess::word_after(std::string_view text) const {
  if (!logs(text))
    throw EnvironmentError("the log never said " + std::string(text) + ":\n" + err());
  const std::string log = err();
  const std::size_t start = log.find(text) + text.size();
  return log.substr(start, log.find_first_of(" \"\n", start) - start);
}

std::vector<std::string> ServerProcess::client_command(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), program_path("tallyho-client"));
  arguments.insert(arguments.end(), {"--connect", address_, "--json"});
  return arguments;
}

Outcome ServerProcess::client(std::vector<std::string> arguments) const {
  return Process(client_command(std::move(arguments))).finish();
}

Outcome ServerProcess::stop() {
  signal(SIGTERM);
  return finish();
}

std::vector<std::string> with_settings(std::vector<std::string> flags,
                                       const std::vector<std::string>& settings) {
  for (const std::string& setting : settings) flags.insert(flags.end(), {"--set", setting});
  return flags;
}

std::vector<std::string> on_small_map(const std::vector<std::string>& settings) {
  return with_settings({"--map", project_file("tests/runtime/clinic.map")}, settings);
}

}  // namespace tallyho::test
