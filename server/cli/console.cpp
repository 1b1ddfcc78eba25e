#include "server/cli/console.hpp"

#include <csignal>
#include <iomanip>
#include <sstream>

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "server/ops/json_api.hpp"
#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::cli {
namespace {

constexpr std::chrono::milliseconds answer_poll_period{3};
constexpr std::array<std::string_view, 3> stop_words{"stop", "quit", "exit"};

std::string usage_of(const AdminVerb& verb) {
  std::string usage = verb.name;
  for (const AdminVerb::Argument& argument : {verb.first, verb.second}) {
    if (argument.field != nullptr) usage += fmt::format(" <{}>", argument.field);
  }
  if (verb.has_length) usage += " [--minutes N] [--replace]";
  return usage + (verb.has_reason ? " [reason]" : "");
}

void print_console_help() {
  for (const AdminVerb& verb : admin_verbs()) fmt::print("{}\n    {}\n", usage_of(verb), verb.help);
  fmt::print("stop\n    Say goodbye to everybody, save, and exit\n");
}

/// Without the double quotes that may be round all of it.
std::string rest_of(std::istream& words) {
  std::string line;
  std::getline(words, line);
  const std::string_view rest = trim(line);
  const bool is_quoted = rest.starts_with('"') && rest.find('"', 1) == rest.size() - 1;
  return std::string(is_quoted ? rest.substr(1, rest.size() - 2) : rest);
}

void parse_options(std::istream& words, AdminArguments& arguments) {
  for (std::string word; words >> std::quoted(word);) {
    if (word == "--replace") {
      arguments.replace = true;
    } else if (word == "--minutes") {
      if (!(words >> arguments.minutes) || arguments.minutes < 0)
        throw InputError("--minutes: expected a whole number");
    } else if (word.starts_with("--") && word != "--reason") {
      throw InputError(quote(word) + " is not an option");
    } else if (word != "--reason") {
      arguments.reason += (arguments.reason.empty() ? "" : " ") + word;
    }
  }
}

/// The last argument is the rest of the line, unless options may follow it.
AdminArguments parse_arguments(const AdminVerb& verb, std::istream& words) {
  AdminArguments arguments;
  const bool has_options = verb.has_reason || verb.has_length;
  if (has_options || verb.second.field != nullptr) {
    words >> std::quoted(arguments.first);
  } else {
    arguments.first = rest_of(words);
  }
  const bool lacks_value = verb.second.field != nullptr && (words >> std::ws).eof();
  if (verb.second.field != nullptr) arguments.second = rest_of(words);
  if (has_options) parse_options(words, arguments);
  if (arguments.first.empty() != (verb.first.field == nullptr) || lacks_value)
    throw InputError("usage: " + usage_of(verb));
  return arguments;
}

}  // namespace

Console::Console(ops::OpsChannels& channels)
    : channels_(channels), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Console::run(const std::stop_token& stop) {
  const Descriptor stop_event(eventfd(0, EFD_CLOEXEC));
  const std::stop_callback wake(stop, [&] { eventfd_write(stop_event.get(), 1); });
  std::array<pollfd, 2> watched{{{stop_event.get(), POLLIN}, {STDIN_FILENO, POLLIN}}};
  std::string line;
  std::array<char, 1024> block{};
  while (!stop.stop_requested()) {
    if (poll(watched.data(), watched.size(), -1) <= 0 || watched[0].revents != 0) continue;
    const ssize_t count = read(STDIN_FILENO, block.data(), block.size());
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) continue;
    // A server in the background of a terminal may be brought to the front.
    if (count < 0 && errno == EIO && isatty(STDIN_FILENO) != 0) {
      poll(watched.data(), 1, 1000);
      continue;
    }
    if (count <= 0) return obey(line, stop);
    line = obey_whole_lines(line.append(block.data(), count), stop);
  }
}

std::string Console::obey_whole_lines(std::string_view text, const std::stop_token& stop) {
  for (auto end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    obey(text.substr(0, end), stop);
    text.remove_prefix(end + 1);
  }
  return std::string(text.substr(0, max_line_bytes + 1));
}

void Console::obey(std::string_view line, const std::stop_token& stop) {
  std::istringstream words(decode_text(line));
  std::string name;
  if (!(words >> name) || name.starts_with('#')) return;
  name = to_lower(name);
  const auto verb =
      std::ranges::find_if(admin_verbs(), [&](const AdminVerb& one) { return name == one.name; });
  try {
    if (line.size() > max_line_bytes)
      throw InputError(fmt::format("the line is over {} bytes", max_line_bytes));
    if (name == "help") {
      print_console_help();
    } else if (std::ranges::count(stop_words, name) > 0) {
      kill(getpid(), SIGTERM);
    } else if (verb == admin_verbs().end()) {
      throw InputError(quote(name) + " is not a command; try help");
    } else if (const auto answer = call(*verb, parse_arguments(*verb, words), stop);
               !answer.empty()) {
      print_answer(*verb, nlohmann::json::parse(answer));
    }
  } catch (const std::exception& error) {
    // Not fmt::print, which throws when nobody reads.
    std::puts(fmt::format("error: {}", plain_line(error.what(), max_line_bytes)).c_str());
  }
  std::fflush(stdout);
}

std::string Console::call(const AdminVerb& verb, const AdminArguments& arguments,
                          const std::stop_token& stop) {
  const auto await = [&stop](const auto& is_ready) {
    while (!is_ready() && !stop.stop_requested()) std::this_thread::sleep_for(answer_poll_period);
    return is_ready();
  };
  const auto action = from_name<ops::AdminAction>(verb.name);
  if (!action) {
    const auto report = [this, asked = clock_now()] {
      return channels_.console_report.since(asked);
    };
    return await(report) ? ops::admin_status_json(report()->value) : "";
  }
  ops::AdminCommand command = ops::parse_admin_command(*action, admin_body(verb, arguments));
  command.by = "console";
  const auto ticket = channels_.commands.post(std::move(command));
  if (!ticket) throw EnvironmentError("too many commands are waiting");
  if (!await([&ticket] { return ticket->done.load(); })) return "";
  if (ticket->result.status != http::ok) throw InputError(ticket->result.message);
  return ops::result_json(*action, ticket->result);
}

}  // namespace tallyho::cli
