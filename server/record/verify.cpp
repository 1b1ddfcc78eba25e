#include "server/record/verify.hpp"

#include <algorithm>
#include <cstring>

#include "protocol/crypto/primitives.hpp"
#include "server/record/encoder.hpp"
#include "server/record/format/replay_data.hpp"
#include "server/record/reader.hpp"
#include "shared/sim/math/random.hpp"
#include "shared/util/bytes.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/command_line.hpp"
#include "shared/util/io/file.hpp"
#include "shared/util/overloaded.hpp"

namespace tallyho::record {
namespace {

/// Far beyond any real score, and far from overflowing.
constexpr int max_count = 1 << 28;
constexpr int max_health = 255;

game::MatchSettings match_settings_of(const Start& start) {
  game::MatchSettings settings;
  SettingTable table;
  describe(table, settings);
  for (const Setting& setting : table.all()) {
    const auto stored =
        std::ranges::find(start.settings, setting.key, &SettingValues::value_type::first);
    if (stored != start.settings.end()) or_throw(table.set(setting.key, stored->second));
  }
  return settings;
}

std::shared_ptr<const game::Arena> read_arena(Reader& reader, const game::MatchSettings& settings) {
  const auto* stored = std::get_if<LevelBytes>(reader.next());
  if (stored == nullptr) throw InputError("its level is missing");
  auto arena = game::prepare_arena(restore_level(stored->bytes, reader.version()), settings);
  game::require_playable(*arena);
  return arena;
}

bool is_plausible(const game::Player& player) {
  const Standing& standing = player.standing;
  const auto [least, most] = std::minmax({standing.score, standing.kills, standing.deaths,
                                          player.wounds, player.credited_packs, player.health});
  return player.slot() < max_slots && least >= 0 && most <= max_count &&
         player.health <= max_health && standing.first_aid_xp >= 0;
}

bool is_plausible(const std::vector<game::Player>& players) {
  return std::ranges::all_of(players, [](const auto& player) { return is_plausible(player); }) &&
         std::ranges::adjacent_find(players, std::greater_equal(), &game::Player::slot) ==
             players.end();
}

/// A match takes its callers on trust, so a file's commands are held to what a server could make.
bool is_possible(const game::MatchCommand& command, const game::Match& match, bool is_first) {
  namespace commands = game::command;
  const auto is_free = [&](Slot slot) { return slot < max_slots && match.player(slot) == nullptr; };
  return std::visit(Overloaded{[](const commands::Step&) { return false; },
                               [&](const commands::Join& join) { return is_free(join.slot); },
                               [&](const commands::Resume& back) {
                                 return is_free(back.slot) && is_plausible(back.former);
                               },
                               [](const commands::Place& place) {
                                 return place.health >= 0 && place.health <= max_health;
                               },
                               [&](const commands::ChangeArena& change) {
                                 return is_first && change.tick == match.tick() &&
                                        is_plausible(change.players);
                               },
                               [](const auto&) { return true; }},
                    command);
}

void apply_stored(game::MatchCommand command, game::Match& match, bool is_first) {
  require(is_possible(command, match, is_first), "it holds a command that no server makes");
  if (auto* change = std::get_if<game::command::ChangeArena>(&command))
    change->arena = match.arena();
  match.apply(command);
}

/// A word at a time, because this runs over every player on every tick. Each round is one-to-one,
/// so a lone difference always comes through. Most pieces are arrays, whose size folds away.
void hash_into(std::uint64_t& hash, const auto& piece) {
  for (std::size_t at = 0; at < piece.size(); at += sizeof hash) {
    std::uint64_t word = 0;
    std::memcpy(&word, piece.data() + at, std::min(sizeof word, piece.size() - at));
    hash = (std::rotl(hash, 23) ^ word) * 0x9E3779B97F4A7C15;
  }
}

}  // namespace

VerifyResult verify(ByteView file) {
  Reader reader(file);
  const Start& start = reader.start();
  const game::MatchSettings settings = match_settings_of(start);
  game::Match match(settings, read_arena(reader, settings), start.seed, start.tick);

  bool is_first = true;
  bool differs = false;
  while (const Record* record = differs ? nullptr : reader.next()) {
    if (const auto* command = std::get_if<CommandBytes>(record)) {
      apply_stored(restore_command(command->bytes, reader.version()), match,
                   std::exchange(is_first, false) && match.tick() == start.tick);
    } else if (const auto* step = std::get_if<TickRecord>(record)) {
      require(step->hash || is_idle(match), "a tick of play has no hash");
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

std::string build_name() {
  constexpr std::size_t hex_digits = 12;
  std::string name(program_version());
  try {
    const std::string program = read_file("/proc/self/exe", 1024 * mebibyte);
    return name + "+" + crypto::to_hex(crypto::sha256(as_bytes(program))).substr(0, hex_digits);
  } catch (const InputError&) {
    return name;  // a sandbox may hide /proc
  }
}

bool is_idle(const game::Match& match) {
  return std::ranges::all_of(match.players(), [](const game::Player& player) {
    return player.is_bot() && player.is_loading();
  });
}

std::uint32_t state_hash(const game::Match& match) {
  std::uint64_t hash = 0;
  Encoder add([&hash](const auto& piece) { hash_into(hash, piece); });
  add(match.tick(), match.phase(), match.phase_end(), match.team_score(Team::red),
      match.team_score(Team::blue));
  for (const game::Player& player : match.players()) add(player);
  for (const game::Body& body : match.bodies()) add(body.motion.velocity);
  for (const auto& [id, status, pose] : match.entities()) {
    add(id, status.state, status.link, pose.position, pose.yaw);
  }
  return static_cast<std::uint32_t>(Random(hash).next());
}

}  // namespace tallyho::record
