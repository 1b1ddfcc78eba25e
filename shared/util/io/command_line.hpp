// Subcommands, flags and exit codes.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "shared/util/setting_table.hpp"

namespace CLI {
class App;
}

namespace tallyho {

enum class ExitCode { success = 0, check_failed = 1, bad_input = 2, environment_failed = 3 };

std::string_view program_version();

/// One command of a program. A thin face on CLI11, whose header is too slow to compile into every
/// file that adds a command. Variables must live as long as the action: let it own them.
class Subcommand {
 public:
  using Action = std::function<ExitCode()>;

  Subcommand subcommand(const std::string& name, const std::string& help);

  /// A required positional argument.
  void argument(const std::string& name, std::string& value, const std::string& help);

  void flag(const std::string& name, bool& value, const std::string& help);

  /// `usage` is the flag and what follows it: "--map FILE".
  void option(std::string_view usage, std::string& value, const std::string& help);
  void option(std::string_view usage, int& value, Range<int> range, const std::string& help);
  void option(std::string_view usage, float& value, Range<float> range, const std::string& help);
  void option(std::string_view usage, std::vector<std::string>& values, const std::string& help);
  void option(std::string_view usage, const std::function<void(std::string_view)>& parse,
              const std::string& help);

  void on_run(Action action);

 private:
  friend class Program;
  Subcommand(CLI::App& app, ExitCode& result) : app_(&app), result_(&result) {}

  CLI::App* app_;
  ExitCode* result_;
};

class Program {
 public:
  Program(const std::string& name, const std::string& help);
  ~Program();

  Subcommand root() { return {*app_, result_}; }

  /// Runs the command named, or `default_command` when none is. An error becomes one line on
  /// stderr and its exit code.
  int run(int argc, char** argv, std::string_view default_command = {});

 private:
  std::unique_ptr<CLI::App> app_;
  ExitCode result_ = ExitCode::success;
};

}  // namespace tallyho
