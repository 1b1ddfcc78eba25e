// A mode or a plugin that is written in Lua: its handlers, its timers, and what becomes of it when
// it fails.
#pragma once

#include <deque>
#include <map>

#include "server/game/match_state.hpp"
#include "server/game/modes/lua/sandbox.hpp"
#include "shared/util/rate_limit.hpp"

namespace tallyho::game::lua {

/// A script that fails this often within this long is stopped until the next match.
constexpr std::size_t max_failures = 5;
constexpr int failure_memory_ms = 60000;
constexpr std::size_t max_timers = 4096;

/// What a script can hear besides the match's events.
enum class Hook : std::uint8_t { start, tick, message, damage, spawn, chat };

constexpr auto names_of(Hook) {
  return std::to_array<std::string_view>({"start", "tick", "message", "damage", "spawn", "chat"});
}

/// A function of the script's, as its key in Lua's registry.
using Callback = int;

class ScriptMode final : public Mode {
 public:
  /// The references must outlive it.
  ScriptMode(const Script& script, const Ruleset& ruleset, const MatchSettings& settings,
             std::uint64_t seed);

  /// Runs the script's top level, which has no match to act on.
  std::optional<ScriptError> load();
  /// Loads it for a match. If that fails, it is logged and the script does nothing.
  void join(MatchState& match);

  ModeOptions options() const override { return options_; }
  void start() override;
  void tick() override;
  bool hears(EventType type) const override { return !event_handlers_[index_of(type)].empty(); }
  void on_event(const Event& event) override;
  void on_message(Player& sender, int kind, ByteView data) override;
  bool allow_damage(Damage& damage) override;
  bool allow_spawn(Player& player, level::Marker& point) override;
  bool allow_chat(Player& speaker, std::string& text, bool team_only) override;

  // ---- For the functions that the script calls. Any of these may raise a Lua error. ----

  static ScriptMode& of(lua_State* lua);

  const std::string& name() const { return script_.name; }
  const Ruleset& ruleset() const { return ruleset_; }
  const MatchSettings& settings() const { return settings_; }
  /// Null when there is no such setting.
  const Setting* find_setting(std::string_view key);
  void on_settings_changed() override;
  MatchState& match();

  ModeOptions& options_to_set();
  void add_handler(std::string_view event, Callback handler);
  void add_command(const std::string& word, Callback handler);
  /// Returns its number.
  int add_timer(Callback callback, double seconds, bool repeats);
  void cancel_timer(lua_Integer number);

  /// Whether a line or a message is within the rate, which is higher for those to one player.
  bool may_send(bool is_to_all);
  void log(std::string line);

 private:
  struct Timer {
    Callback callback = LUA_NOREF;
    Tick period = 0;  ///< 0 for one that runs once
  };

  template <typename Work>
  void run(const Work& work);
  template <typename Fill, typename Read>
  bool filter(Hook hook, const Fill& fill, const Read& read);
  void run_handlers(Hook hook);
  bool run_command(Player& speaker, std::string_view text);
  void run_timers();
  void report(const ScriptError& error);
  void shut_down();
  Seconds now() const;

  const Script& script_;
  const Ruleset& ruleset_;
  const MatchSettings& settings_;
  std::optional<Sandbox> sandbox_;  ///< empty once the script has been shut down
  MatchState* match_ = nullptr;     ///< null while it loads
  ModeOptions options_;

  std::array<std::vector<Callback>, count_of<Hook>> hook_handlers_;
  std::array<std::vector<Callback>, count_of<EventType>> event_handlers_;
  std::map<std::string, Callback, std::less<>> commands_;
  /// By the level's tick at which each is due, and then by its number.
  std::map<std::pair<Tick, int>, Timer> timers_;
  int last_timer_ = 0;

  int depth_ = 0;  ///< of calls into the script
  std::deque<Tick> failures_;
  bool is_stopped_ = false;
  RateLimit lines_to_all_;
  RateLimit lines_to_one_;
  RateLimit log_lines_;
  std::vector<std::string> early_lines_;  ///< that it printed as it loaded

  /// Made when a setting is first asked for. A table needs variables that it could write.
  std::optional<MatchSettings> described_;
  SettingTable setting_table_;
};

}  // namespace tallyho::game::lua
