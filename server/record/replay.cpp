#include "server/record/replay.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "server/record/format/replay_data.hpp"
#include "server/record/verify.hpp"
#include "shared/util/error.hpp"
#include "shared/util/overloaded.hpp"

namespace tallyho::record {
namespace {

constexpr int max_health = 255;

game::MatchSettings match_settings_of(const Start& start) {
  game::MatchSettings settings;
  // One of a later release is tried with our newest, and `verify` says where that differs.
  settings.sim.version =
      std::clamp(start.simulation_version, oldest_simulation_version, simulation_version);
  or_throw(set_values(settings, start.settings));
  return settings;
}

std::shared_ptr<const game::Arena> read_arena(Reader& reader, const game::MatchSettings& settings) {
  const auto* stored = std::get_if<LevelBytes>(reader.next());
  if (stored == nullptr) throw InputError("its level is missing");
  auto arena = game::prepare_arena(restore_level(stored->bytes, reader.version()), settings);
  game::require_playable(*arena);
  return arena;
}

bool is_plausible(const game::Player& player, const SimSettings& sim) {
  const Standing& standing = player.standing;
  const auto [least, most] = std::minmax({standing.score, standing.kills, standing.deaths,
                                          player.wounds, player.credited_packs, player.health});
  return player.slot() < max_slots && least >= 0 && most <= game::max_score &&
         player.health <= max_health && sim.classes.has(standing.player_class) &&
         standing.skills.size() == sim.skills.size() &&
         std::ranges::min(standing.skills, {}, &SkillProgress::xp).xp >= 0;
}

bool is_plausible(const std::vector<game::Player>& players, const SimSettings& sim) {
  return std::ranges::all_of(players, [&](const auto& one) { return is_plausible(one, sim); }) &&
         std::ranges::adjacent_find(players, std::greater_equal(), &game::Player::slot) ==
             players.end();
}

bool can_change_now(game::MatchSettings settings, const SettingList& values) {
  SettingTable table;
  describe(table, settings);
  return std::ranges::all_of(values, [&](const auto& value) {
    const Setting* setting = table.find(value.first);
    return setting != nullptr && game::takes_effect(setting->key) == game::TakesEffect::now &&
           table.set(value.first, value.second);
  });
}

/// A match takes its callers on trust, so a file's commands are held to what a server could make.
bool is_possible(const game::MatchCommand& command, const game::Match& match, bool is_first) {
  namespace commands = game::command;
  const SimSettings& sim = match.settings().sim;
  const auto is_free = [&](Slot slot) { return slot < max_slots && match.player(slot) == nullptr; };
  return std::visit(
      Overloaded{
          [](const commands::Step&) { return false; },
          [&](const commands::Join& join) {
            return is_free(join.slot) && sim.classes.has(join.join_info.player_class);
          },
          [&](const commands::Resume& back) {
            return is_free(back.slot) && is_plausible(back.former, sim);
          },
          [&](const commands::Choose& choose) { return sim.classes.has(choose.player_class); },
          [](const commands::Place& place) {
            return place.health >= 0 && place.health <= max_health;
          },
          [&](const commands::ChangeArena& change) {
            return is_first && change.tick == match.tick() && is_plausible(change.players, sim);
          },
          [&](const commands::ChangeSettings& change) {
            return can_change_now(match.settings(), change.values);
          },
          [](const auto&) { return true; }},
      command);
}

void apply_stored(game::MatchCommand command, game::Match& match, bool is_first) {
  require(is_possible(command, match, is_first), "it holds a command that no server makes");
  if (auto* change = std::get_if<game::command::ChangeArena>(&command)) {
    change->arena = match.arena();
    change->ruleset = match.ruleset();
  }
  match.apply(command);
}

}  // namespace

Replay::Replay(ByteView file)
    : file_(file),
      reader_(std::in_place, file),
      settings_(match_settings_of(start())),
      arena_(read_arena(*reader_, settings_)),
      match_(std::in_place, settings_, arena_, start().seed, start().tick, std::nullopt,
             start().ruleset) {}

bool Replay::step() {
  assert(!differs_);
  match_->clear_events();
  while (const Record* record = reader_->next()) {
    if (const auto* command = std::get_if<CommandBytes>(record)) {
      apply_stored(restore_command(command->bytes, reader_->version()), *match_,
                   std::exchange(is_first_command_, false) && ticks() == 0);
    } else if (const auto* tick = std::get_if<TickRecord>(record)) {
      require(tick->hash || is_idle(*match_), "a tick of play has no hash");
      match_->step(tick->commands);
      differs_ = tick->hash && *tick->hash != state_hash(*match_);
      return !differs_;
    }
    // A file may hold any number of commands between two ticks.
    if (match_->events().size() > max_list_items) match_->clear_events();
  }
  return false;
}

void Replay::restart() {
  reader_.emplace(file_);
  match_.emplace(settings_, arena_, start().seed, start().tick, std::nullopt, start().ruleset);
  is_first_command_ = true;
  differs_ = false;
}

VerifyResult Replay::result() const {
  return {.reached = reader_->now(),
          .ticks = ticks(),
          .differs = differs_,
          .cut_off = !differs_ && !reader_->ended()};
}

}  // namespace tallyho::record
