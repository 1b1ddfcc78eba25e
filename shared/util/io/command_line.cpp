#include "shared/util/io/command_line.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "shared/util/error.hpp"

namespace tallyho {
namespace {

std::string flag_of(std::string_view usage) { return std::string(split(usage, " ").front()); }
std::string placeholder_of(std::string_view usage) { return std::string(split(usage, " ").back()); }

/// Numbers in flags are read, and refused, exactly as numbers in settings are.
template <typename Number>
void add_number(Subcommand& command, std::string_view usage, Number& value, Range<Number> range,
                const std::string& help) {
  SettingTable table;
  table.add(flag_of(usage), value, range, help);
  const Setting& setting = table.all().front();
  const auto parse = [set = setting.parse](std::string_view text) { or_throw(set(text)); };
  command.option(usage, parse, fmt::format("{} [{}]", help, setting.print()));
}

bool is_for_the_root(std::string_view argument) {
  return !argument.starts_with('-') || argument == "-h" || argument == "--help" ||
         argument == "--version";
}

/// CLI11 would say only that a subcommand is required.
void require_known_commands(const CLI::App* app, const std::vector<std::string>& words) {
  for (const std::string& word : words) {
    std::vector<std::string_view> names;
    for (const CLI::App* command : app->get_subcommands({}))
      names.emplace_back(command->get_name());
    if (names.empty() || word.starts_with('-')) return;
    if (std::find(names.begin(), names.end(), word) == names.end())
      throw InputError(not_one_of(word, names));
    app = app->get_subcommand(word);
  }
}

}  // namespace

std::string_view program_version() { return TALLYHO_VERSION; }

Subcommand Subcommand::subcommand(const std::string& name, const std::string& help) {
  app_->require_subcommand(1);
  CLI::App* command = app_->add_subcommand(name, help);
  command->require_subcommand(0, 1);
  return {*command, *result_};
}

void Subcommand::argument(const std::string& name, std::string& value, const std::string& help) {
  app_->add_option(name, value, help)->required()->type_name("");
}

void Subcommand::flag(const std::string& name, bool& value, const std::string& help) {
  app_->add_flag(name, value, help);
}

void Subcommand::option(std::string_view usage, std::string& value, const std::string& help) {
  const auto parse = [&value](std::string_view text) { value = text; };
  option(usage, parse, value.empty() ? help : fmt::format("{} [{}]", help, value));
}

void Subcommand::option(std::string_view usage, int& value, Range<int> range,
                        const std::string& help) {
  add_number(*this, usage, value, range, help);
}

void Subcommand::option(std::string_view usage, float& value, Range<float> range,
                        const std::string& help) {
  add_number(*this, usage, value, range, help);
}

void Subcommand::option(std::string_view usage, std::vector<std::string>& values,
                        const std::string& help) {
  app_->add_option(flag_of(usage), values, help)
      ->type_name(placeholder_of(usage))
      ->allow_extra_args(false);
}

void Subcommand::option(std::string_view usage, const std::function<void(std::string_view)>& parse,
                        const std::string& help) {
  const auto parse_naming_flag = [parse, flag = flag_of(usage)](const std::string& text) {
    try {
      parse(text);
    } catch (const InputError& error) {
      throw InputError(flag, 0, error.what());
    }
  };
  app_->add_option_function<std::string>(flag_of(usage), parse_naming_flag, help)
      ->type_name(placeholder_of(usage))
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

void Subcommand::on_run(Action action) {
  app_->callback([result = result_, action = std::move(action)] { *result = action(); });
}

Program::Program(const std::string& name, const std::string& help)
    : app_(std::make_unique<CLI::App>(help, name)) {
  app_->set_version_flag("--version", fmt::format("{} {}", name, program_version()));
}

Program::~Program() = default;

int Program::run(int argc, char** argv, std::string_view default_command) {
  const auto fail = [&](std::string_view message, ExitCode code) {
    fmt::print(stderr, "{}: {}\n", app_->get_name(), message);
    return static_cast<int>(code);
  };
  std::vector<std::string> words(argv + 1, argv + argc);
  if (!default_command.empty() && (words.empty() || !is_for_the_root(words.front()))) {
    words.emplace(words.begin(), default_command);
  }
  try {
    require_known_commands(app_.get(), words);
    app_->parse(std::vector<std::string>(words.rbegin(), words.rend()));
    return static_cast<int>(result_);
  } catch (const CLI::Success& request) {
    return app_->exit(request);
  } catch (const CLI::ParseError& error) {
    return fail(fmt::format("{} (see --help)", error.what()), ExitCode::bad_input);
  } catch (const InputError& error) {
    return fail(error.what(), ExitCode::bad_input);
  } catch (const std::exception& error) {
    return fail(error.what(), ExitCode::environment_failed);
  }
}

}  // namespace tallyho
