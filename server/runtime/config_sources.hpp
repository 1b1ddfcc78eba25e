// Reads settings from the file, the environment and flags.
#pragma once

#include "server/runtime/config.hpp"
#include "shared/util/io/command_line.hpp"

namespace tallyho::runtime {

/// Where settings come from. Flags go over TALLYHO_* variables, those over the TOML file, and
/// that over the defaults.
class ConfigSources {
 public:
  /// Adds --config and --set. This object must outlive the command's run.
  void add_options(Subcommand& command);

  /// Adds a flag that is short for `--set key=...`.
  void add_shorthand(Subcommand& command, std::string_view usage, const std::string& key,
                     const std::string& help);

  /// Adds those of every command that takes clients: where it listens, and how it logs.
  void add_listening_shorthands(Subcommand& command);

  /// Throws InputError with the source and the cause.
  void apply(SettingTable& table);
  Config load();
  /// With `check_for_serving` too. Each call reads the file again, unless it is a pipe.
  Config load_for_serving();

  /// About variables that name no setting.
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  struct Shorthand {
    std::string flag;
    std::string key;
    std::string value;
  };

  std::string read_config_file();
  void apply_environment(const SettingTable& table);

  std::string file_;
  std::optional<std::string> text_;  ///< of the file, as it was last read
  std::vector<std::string> assignments_;
  std::vector<Shorthand> shorthands_;
  std::vector<std::string> warnings_;
};

/// "movement.speed" is TALLYHO_MOVEMENT_SPEED.
std::string environment_name(std::string_view key);

/// The settings as a commented TOML file that loads to the same values, secrets aside.
std::string to_toml(const SettingTable& table);

}  // namespace tallyho::runtime
