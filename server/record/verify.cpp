#include "server/record/verify.hpp"

#include <algorithm>

#include "server/record/reader.hpp"
#include "server/record/state_hash.hpp"
#include "server/record/stored_level.hpp"
#include "shared/util/overloaded.hpp"

namespace tallyho::record {
namespace {

/// Far beyond any real score, and far from overflowing.
constexpr int max_tally = 1 << 28;
constexpr int max_health = 255;

game::MatchSettings match_settings_of(const Start& start) {
  game::MatchSettings settings;
  SettingTable table;
  describe(table, settings);
  for (const Setting& setting : table.all()) {
    const auto stored =
        std::ranges::find(start.settings, setting.key, &SettingValues::value_type::first);
    if (stored != start.settings.end()) table.set(setting.key, stored->second);
  }
  return settings;
}

std::shared_ptr<const game::Arena> read_arena(Reader& reader, const game::MatchSettings& settings) {
  const auto* stored = std::get_if<LevelBytes>(reader.next());
  if (stored == nullptr) throw InputError("its level is missing");
  auto arena = game::prepare_arena(restore_level(stored->bytes), settings);
  game::require_playable(*arena);
  return arena;
}

bool is_plausible(const game::Player& player) {
  const Standing& standing = player.standing;
  const auto [least, most] = std::minmax({standing.score, standing.kills, standing.deaths,
                                          player.wounds, player.credited_packs, player.health});
  return player.slot() < max_slots && least >= 0 && most <= max_tally &&
         player.health <= max_health && standing.first_aid_xp >= 0;
}

bool is_plausible(const std::vector<game::Player>& players) {
  return std::ranges::all_of(players, [](const auto& player) { return is_plausible(player); }) &&
         std::ranges::adjacent_find(players, std::greater_equal(), &game::Player::slot) ==
             players.end();
}

/// A match takes its callers on trust, so a file's calls are held to what a server could make.
bool is_possible(const game::Call& call, const game::Match& match, bool is_first) {
  namespace calls = game::call;
  const auto is_free = [&](Slot slot) { return slot < max_slots && match.player(slot) == nullptr; };
  return std::visit(
      Overloaded{
          [](const calls::Step&) { return false; },
          [&](const calls::Join& join) { return is_free(join.slot); },
          [&](const calls::Resume& back) {
            return is_free(back.slot) && is_plausible(back.former);
          },
          [](const calls::Place& place) { return place.health >= 0 && place.health <= max_health; },
          [&](const calls::ChangeArena& change) {
            return is_first && change.tick == match.tick() && is_plausible(change.players);
          },
          [](const auto&) { return true; }},
      call);
}

void apply_stored(ByteView bytes, game::Match& match, bool is_first) {
  auto call = Decoder(bytes).read<game::Call>();
  require(is_possible(call, match, is_first), "it holds a call that no server makes");
  if (auto* change = std::get_if<game::call::ChangeArena>(&call)) change->arena = match.arena();
  match.apply(call);
}

}  // namespace

Verdict verify(ByteView file) {
  Reader reader(file);
  const Start& start = reader.start();
  const game::MatchSettings settings = match_settings_of(start);
  game::Match match(settings, read_arena(reader, settings), start.seed, start.tick);

  bool is_first = true;
  bool differs = false;
  while (const Record* record = differs ? nullptr : reader.next()) {
    if (const auto* call = std::get_if<CallBytes>(record)) {
      apply_stored(call->bytes, match,
                   std::exchange(is_first, false) && match.tick() == start.tick);
    } else if (const auto* step = std::get_if<Step>(record)) {
      require(step->hash || match.players().empty(), "a tick of play has no hash");
      match.step(step->commands);
      differs = step->hash && *step->hash != state_hash(match);
    }
    match.clear_events();
  }
  return {.reached = reader.now(),
          .ticks = reader.now().tick - start.tick,
          .differs = differs,
          .cut_off = !differs && !reader.ended()};
}

}  // namespace tallyho::record
