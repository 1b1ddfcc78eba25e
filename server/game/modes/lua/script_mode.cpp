#include "server/game/modes/lua/script_mode.hpp"

#include <cassert>
#include <cmath>

#include <fmt/core.h>

#include "server/game/modes/lua/api.hpp"
#include "server/game/rules/rules.hpp"

namespace tallyho::game::lua {
namespace {

/// A handler may hurt somebody, whose damage it then hears of, and so on.
constexpr int max_call_depth = 8;
/// Of each call into the script, so that handlers which only cause events for each other end too.
constexpr std::int64_t call_cost = 50;

constexpr Rate rate_to_all{16, 64};
constexpr Rate rate_to_one{1024, 4096};
constexpr Rate log_rate{16, 256};

void push_callback(lua_State* lua, Callback callback) {
  lua_rawgeti(lua, LUA_REGISTRYINDEX, callback);
}

/// A script hears of chat through its hook, and not of its own announcements.
bool is_offered(EventType type) {
  return type != EventType::chat && type != EventType::team_chat && type != EventType::announced;
}

/// An earlier handler may have moved the object, or removed it.
bool still_holds(MatchState& match, const Event& event) {
  if (event.target < first_object_id || event.target == no_entity) return true;
  const Object* object = match.objects.find(event.target);
  return object != nullptr && (event.type != EventType::touched ||
                               (std::ranges::count(object->contacts, event.actor) > 0 &&
                                match.players[event.actor].is_alive()));
}

}  // namespace

ScriptMode::ScriptMode(const Script& script, const Ruleset& ruleset, const MatchSettings& settings,
                       std::uint64_t seed)
    : script_(script),
      ruleset_(ruleset),
      settings_(settings),
      sandbox_(std::in_place, script.name, seed) {
  *static_cast<ScriptMode**>(lua_getextraspace(sandbox_->state())) = this;
}

ScriptMode& ScriptMode::of(lua_State* lua) {
  return **static_cast<ScriptMode**>(lua_getextraspace(lua));
}

std::optional<ScriptError> ScriptMode::load() { return sandbox_->load(script_.source, open_api); }

void ScriptMode::join(MatchState& match) {
  const std::optional<ScriptError> error = load();
  match_ = &match;
  for (std::string& line : std::exchange(early_lines_, {})) log(std::move(line));
  sandbox_->refill_budget();
  if (!error) return;
  report(*error);
  is_stopped_ = true;
  options_ = {};
}

// ---- Calls into the script ----

template <typename Work>
void ScriptMode::run(const Work& work) {
  if (is_stopped_ || sandbox_->is_over_budget() || depth_ == max_call_depth) return;
  ++depth_;
  const std::optional<ScriptError> error = sandbox_->protect([&](lua_State* lua) {
    sandbox_->charge(call_cost);
    work(lua);
  });
  --depth_;
  // The call that this one is inside will fail as well, and is counted then.
  if (error && (depth_ == 0 || !sandbox_->is_over_budget())) report(*error);
}

/// Each handler is given a table that `fill` makes, and what it leaves there goes to `read`. One
/// that fails changes nothing.
template <typename Fill, typename Read>
bool ScriptMode::filter(Hook hook, const Fill& fill, const Read& read) {
  bool is_allowed = true;
  const std::vector<Callback>& handlers = hook_handlers_[index_of(hook)];
  for (std::size_t index = 0, count = handlers.size(); is_allowed && index < count; ++index) {
    run([&](lua_State* lua) {
      lua_createtable(lua, 0, 4);
      fill(Fields(lua, 1));
      push_callback(lua, handlers[index]);
      lua_pushvalue(lua, 1);
      lua_call(lua, 1, 1);
      is_allowed = !lua_isboolean(lua, -1) || lua_toboolean(lua, -1) != 0;
      if (is_allowed) read(Fields(lua, 1));
    });
  }
  return is_allowed;
}

void ScriptMode::run_handlers(Hook hook) {
  const std::vector<Callback>& handlers = hook_handlers_[index_of(hook)];
  // NOLINTNEXTLINE(modernize-loop-convert): a handler may add another, which moves the list
  for (std::size_t index = 0, count = handlers.size(); index < count; ++index) {
    run([&](lua_State* lua) {
      push_callback(lua, handlers[index]);
      lua_call(lua, 0, 0);
    });
  }
}

void ScriptMode::start() { run_handlers(Hook::start); }

void ScriptMode::tick() {
  if (is_stopped_) return shut_down();
  // Here, so that a handler that has overspent on an event cannot starve the timers.
  sandbox_->refill_budget();
  run_timers();
  run_handlers(Hook::tick);
}

void ScriptMode::run_timers() {
  const Tick tick = match_->level_tick();
  while (!timers_.empty() && timers_.begin()->first.first <= tick && !sandbox_->is_over_budget()) {
    const auto [key, timer] = *timers_.begin();
    timers_.erase(timers_.begin());
    if (timer.period > 0) timers_.emplace(std::pair(tick + timer.period, key.second), timer);
    run([timer = timer](lua_State* lua) {
      push_callback(lua, timer.callback);
      if (timer.period == 0) luaL_unref(lua, LUA_REGISTRYINDEX, timer.callback);
      lua_call(lua, 0, 0);
    });
  }
}

void ScriptMode::on_event(const Event& event) {
  const std::vector<Callback>& handlers = event_handlers_[index_of(event.type)];
  // NOLINTNEXTLINE(modernize-loop-convert): a handler may add another, which moves the list
  for (std::size_t index = 0, count = handlers.size(); index < count; ++index) {
    if (!still_holds(*match_, event)) return;
    run([&](lua_State* lua) {
      push_callback(lua, handlers[index]);
      push_event(lua, event);
      lua_call(lua, 1, 0);
    });
  }
}

void ScriptMode::on_message(Player& sender, int kind, ByteView data) {
  const auto fill = [&](const Fields& fields) {
    fields.set("player", &sender);
    fields.set("kind", kind);
    fields.set("data", as_text(data));
  };
  filter(Hook::message, fill, [](const Fields&) {});
}

bool ScriptMode::allow_damage(Damage& damage) {
  const auto fill = [&](const Fields& fields) {
    fields.set("player", damage.attacker);
    fields.set("target", &damage.victim);
    fields.set("amount", damage.amount);
    fields.set("weapon", damage.weapon);
    fields.set("hazard", damage.hazard);
  };
  return filter(Hook::damage, fill, [&](const Fields& fields) {
    const double amount = fields.number("amount", {-1e9, 1e9}).value_or(0);
    damage.amount = static_cast<int>(std::lround(std::max(amount, 0.0)));
  });
}

bool ScriptMode::allow_spawn(Player& player, level::Marker& point) {
  const auto fill = [&](const Fields& fields) {
    fields.set("player", &player);
    fields.set("position", point.position);
    fields.set("yaw", to_degrees(point.yaw));
  };
  return filter(Hook::spawn, fill, [&](const Fields& fields) {
    const Vec3 position = fields.position("position").value_or(point.position);
    const Angle yaw = from_degrees(fields.number("yaw", {-1e9, 1e9}).value_or(0));
    const auto room = position == point.position
                          ? position
                          : room_to_stand(match_->world(), settings_.sim, position);
    if (!room) fail(sandbox_->state(), "there is no room to stand at the spawn's position");
    point = {*room, yaw};
  });
}

bool ScriptMode::allow_chat(Player& speaker, std::string& text, bool team_only) {
  if (run_command(speaker, text)) return false;
  const auto fill = [&](const Fields& fields) {
    fields.set("player", &speaker);
    fields.set("text", std::string_view(text));
    fields.set("team_only", team_only);
  };
  return filter(Hook::chat, fill, [&](const Fields& fields) {
    text = fields.line("text", max_chat_bytes).value_or("");
  });
}

bool ScriptMode::run_command(Player& speaker, std::string_view text) {
  if (!text.starts_with('/') || is_stopped_) return false;
  const std::size_t space = std::min(text.find(' '), text.size());
  const auto found = commands_.find(to_lower(text.substr(1, space - 1)));
  if (found == commands_.end()) return false;
  run([&](lua_State* lua) {
    push_callback(lua, found->second);
    push(lua, &speaker);
    push_text(lua, trim(text.substr(space)));
    lua_call(lua, 2, 0);
  });
  return true;
}

// ---- Failure ----

void ScriptMode::report(const ScriptError& error) {
  if (is_stopped_) return;
  std::string line = "Script_Error: " + located(name() + ".lua", error.line, error.cause);
  if (!error.traceback.empty()) line += "; traceback: " + error.traceback;
  match_->requests.emplace_back(request::Log{std::move(line), true});
  failures_.push_back(match_->tick);
  while (match_->tick - failures_.front() > settings_.sim.ticks(failure_memory_ms))
    failures_.pop_front();
  if (failures_.size() < max_failures) return;
  is_stopped_ = true;
  match_->requests.emplace_back(request::Log{
      fmt::format(
          "Script_Stopped: {}.lua has failed {} times in {} s, and is left out of this match",
          name(), max_failures, failure_memory_ms / 1000),
      true});
}

/// Not as it is stopped, which may be in the middle of one of its own calls.
void ScriptMode::shut_down() {
  assert(depth_ == 0);
  if (!sandbox_) return;
  sandbox_.reset();
  timers_.clear();
  match_->hud.remove_if([this](const HudEntry& entry) { return entry.owner == this; });
  std::vector<EntityId> own;
  for (const Object& object : match_->objects.all()) {
    if (object.owner == this) own.push_back(object.id);
  }
  for (const EntityId id : own) remove_object(*match_, id);
  if (match_->modes.front().get() != this) return;
  // What is left is a plain fight, in which kills must count and bots must look for one.
  match_->options.team_score = true;
  for (Player& player : match_->players.all()) player.goal.reset();
}

// ---- For the script's own calls ----

MatchState& ScriptMode::match() {
  if (match_ == nullptr)
    fail(sandbox_->state(), "there is no match while a script loads: do this in its start handler");
  return *match_;
}

const Setting* ScriptMode::find_setting(std::string_view key) {
  if (!described_) describe(setting_table_, described_.emplace(settings_));
  return setting_table_.find(key);
}

void ScriptMode::on_settings_changed() {
  setting_table_ = {};
  described_.reset();
}

ModeOptions& ScriptMode::options_to_set() {
  if (match_ != nullptr) fail(sandbox_->state(), "a script is configured only as it loads");
  return options_;
}

void ScriptMode::add_handler(std::string_view event, Callback handler) {
  if (const auto hook = from_name<Hook>(event))
    return hook_handlers_[index_of(*hook)].push_back(handler);
  if (const auto type = from_name<EventType>(event); type && is_offered(*type))
    return event_handlers_[index_of(*type)].push_back(handler);
  std::vector<std::string_view> names;
  for (const std::string_view name : names_of(Hook{})) names.push_back(name);
  for (const std::string_view name : names_of(EventType{})) {
    if (is_offered(*from_name<EventType>(name))) names.push_back(name);
  }
  fail(sandbox_->state(), no_such("event", event, names));
}

void ScriptMode::add_command(const std::string& word, Callback handler) {
  constexpr std::size_t max_commands = 256;
  if (commands_.size() == max_commands)
    fail(sandbox_->state(), fmt::format("a script may have only {} commands", max_commands));
  commands_[word] = handler;
}

int ScriptMode::add_timer(Callback callback, double seconds, bool repeats) {
  if (timers_.size() == max_timers)
    fail(sandbox_->state(), fmt::format("a script may have only {} timers", max_timers));
  const auto milliseconds = static_cast<int>(std::lround(seconds * 1000));
  const Tick ticks = std::max(1, settings_.sim.ticks(milliseconds));
  last_timer_ = last_timer_ % std::numeric_limits<int>::max() + 1;
  timers_.emplace(std::pair((match_ != nullptr ? match_->level_tick() : 0) + ticks, last_timer_),
                  Timer{callback, repeats ? ticks : 0});
  return last_timer_;
}

void ScriptMode::cancel_timer(lua_Integer number) {
  sandbox_->charge(std::ssize(timers_));
  const auto found =
      std::ranges::find(timers_, number, [](const auto& entry) { return entry.first.second; });
  if (found == timers_.end()) return;
  luaL_unref(sandbox_->state(), LUA_REGISTRYINDEX, found->second.callback);
  timers_.erase(found);
}

Seconds ScriptMode::now() const {
  return static_cast<Seconds>(match_->level_tick()) / settings_.sim.tick_rate;
}

bool ScriptMode::may_send(bool is_to_all) {
  match();
  return is_to_all ? lines_to_all_.allow(now(), rate_to_all)
                   : lines_to_one_.allow(now(), rate_to_one);
}

void ScriptMode::log(std::string line) {
  if (match_ == nullptr) {
    if (static_cast<double>(early_lines_.size()) < log_rate.burst)
      early_lines_.push_back(std::move(line));
  } else if (log_lines_.allow(now(), log_rate)) {
    match_->requests.emplace_back(request::Log{fmt::format("Script: {}: {}", name(), line)});
  }
}

}  // namespace tallyho::game::lua
