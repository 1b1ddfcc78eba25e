#include "server/record/format/replay_data.hpp"

#include "protocol/codec/server/level_packer.hpp"
#include "protocol/codec/snapshot.hpp"
#include "protocol/codec/standing.hpp"
#include "server/level/limits.hpp"
#include "server/record/format/stored_values.hpp"
#include "server/record/format/version_1.hpp"

namespace tallyho::record {
namespace {

namespace command = game::command;

template <typename Table>
const Table& root_of(const Bytes& aligned, const char* cause) {
  const Table* root = protocol::verified_root<Table>(aligned);
  if (root == nullptr) throw InputError(cause);
  return *root;
}

// ---- Commands ----

auto write_values(Builder& out, const AccountValues& values) {
  return protocol::write_tables(out, values, [&](const auto& entry) {
    const auto key = write_text(out, entry.first);
    if (const auto* text = std::get_if<std::string>(&entry.second))
      return stored::CreateValue(out, key, write_text(out, *text));
    return stored::CreateValue(out, key, 0, std::get<std::int64_t>(entry.second));
  });
}

AccountValues read_values(const flatbuffers::Vector<flatbuffers::Offset<stored::Value>>* from) {
  const auto list = list_from(from, max_account_values, [](const stored::Value& one) {
    return std::pair(text_from(one.key()), one.text() != nullptr
                                               ? AccountValue(text_from(one.text()))
                                               : AccountValue(one.number()));
  });
  return {list.begin(), list.end()};
}

/// From a Join or a Restore.
game::Progress read_progress(const auto& from) {
  game::Progress progress{{from.first_aid_xp()}, read_values(from.values()), from.is_partial()};
  if (const auto* added = from.added_skill_xp()) {
    require(added->size() < max_skills, "a list is too long");
    progress.xp.insert(progress.xp.end(), added->begin(), added->end());
  }
  return progress;
}

auto write_added_xp(Builder& out, const game::Progress& progress) {
  return protocol::write_vector(out, std::span(progress.xp).subspan(1));
}

auto write_player(Builder& out, const game::Player& player) {
  // Each member is bound, so that a new one stops this compiling. Three are only for clients, and
  // the goal is forgotten by whatever is given a whole player.
  const auto& [row, state, interventions, health, serial, generation, warps, spawns, wounds,
               last_enemy, credited_packs, respawn_at, regenerate_at, free_change_until,
               chat_rested_at, harmed_at, mover_changes, values, lacks_values, goal] = player;
  const auto standing = protocol::write_standing(out, row);
  const auto kept = write_values(out, values);
  protocol::SnapshotWriter snapshot;
  snapshot.begin({.interventions = interventions, .own = state}, 0);
  return stored::CreatePlayer(out, standing, protocol::write_vector(out, snapshot.finish()), health,
                              serial, warps, wounds, last_enemy.slot, last_enemy.serial,
                              credited_packs, respawn_at, regenerate_at, free_change_until,
                              chat_rested_at, harmed_at, kept, lacks_values);
}

game::Player read_player(const stored::Player& from) {
  protocol::Checker check;
  const Standing standing = protocol::read_standing(check, required(from.standing()));
  const ByteView bytes = bytes_from(from.snapshot());
  protocol::Snapshot snapshot;
  require(bytes.size() <= max_text_bytes &&
              protocol::decode_snapshot(Bytes(bytes.begin(), bytes.end()), snapshot) &&
              is_known(snapshot.own.life) && is_known(snapshot.own.duck) && check.passed() &&
              is_known(standing.team),
          "a player's state is damaged");
  return {.standing = standing,
          .state = snapshot.own,
          .interventions = snapshot.interventions,
          .health = from.health(),
          .serial = from.serial(),
          .warps = from.warps(),
          .wounds = from.wounds(),
          .last_enemy = {from.last_enemy_slot(), from.last_enemy_serial()},
          .credited_packs = from.credited_packs(),
          .respawn_at = checked_time(from.respawn_at()),
          .regenerate_at = checked_time(from.regenerate_at()),
          .free_change_until = checked_time(from.free_change_until()),
          .chat_rested_at = checked_time(from.chat_rested_at()),
          .harmed_at = checked_time(from.harmed_at()),
          .values = read_values(from.values()),
          .lacks_values = from.lacks_values()};
}

auto write_command(Builder& out, const command::Join& join) {
  const auto& [name, team, player_class, progress, bot] = join.join_info;
  const auto added_xp = write_added_xp(out, progress);
  const auto values = write_values(out, progress.values);
  return stored::CreateJoin(out, join.slot, write_text(out, name), to_stored(team),
                            to_wire(player_class), progress.xp[0], bot, added_xp, values,
                            progress.is_partial);
}

command::Join read_join(const stored::Join& from) {
  return {from.slot(),
          {text_from(from.name()), team_from(from.team()), class_from(from.player_class()),
           read_progress(from), from.bot()}};
}

auto write_command(Builder& out, const command::Resume& resume) {
  const auto join = write_command(out, command::Join{resume.slot, resume.join_info});
  return stored::CreateResume(out, join, write_player(out, resume.former));
}

auto write_command(Builder& out, command::Leave leave) {
  return stored::CreateLeave(out, leave.slot);
}

auto write_command(Builder& out, command::Choose choose) {
  return stored::CreateChoose(out, choose.slot, to_wire(choose.team), to_wire(choose.player_class));
}

auto write_command(Builder& out, const command::Place& place) {
  const wire::Vec3 position = to_wire(place.position);
  const wire::Vec3 velocity = to_wire(place.velocity);
  return stored::CreatePlace(out, place.slot, &position, &velocity, place.health);
}

auto write_command(Builder& out, const command::Say& say) {
  return stored::CreateSay(out, say.speaker, write_text(out, say.text), say.team_only);
}

auto write_command(Builder& out, const command::Restore& restore) {
  const auto added_xp = write_added_xp(out, restore.progress);
  return stored::CreateRestore(out, restore.slot, restore.progress.xp[0], added_xp,
                               write_values(out, restore.progress.values),
                               restore.progress.is_partial);
}

auto write_command(Builder& out, const command::Message& message) {
  return stored::CreateMessage(out, message.slot, message.kind, out.CreateVector(message.data));
}

auto write_command(Builder& out, const command::ChangeArena& change) {
  const auto players = protocol::write_tables(
      out, change.players, [&](const game::Player& player) { return write_player(out, player); });
  return stored::CreateChangeArena(out, change.tick, change.seed, change.joins, players);
}

auto write_command(Builder& out, command::Ready ready) {
  return stored::CreateReady(out, ready.slot);
}

auto write_command(Builder& out, const command::ChangeSettings& change) {
  return stored::CreateChangeSettings(out, write_pairs(out, change.values));
}

template <typename Body>
auto as_command(Builder& out, flatbuffers::Offset<Body> body) {
  return stored::CreateCommand(out, stored::CommandBodyTraits<Body>::enum_value, body.Union());
}

game::MatchCommand read_command(const stored::Command& from) {
  if (const auto* join = from.body_as_Join()) return read_join(*join);
  if (const auto* resume = from.body_as_Resume()) {
    const command::Join join = read_join(required(resume->join()));
    return command::Resume{join.slot, join.join_info, read_player(required(resume->former()))};
  }
  if (const auto* leave = from.body_as_Leave()) return command::Leave{leave->slot()};
  if (const auto* choose = from.body_as_Choose()) {
    return command::Choose{choose->slot(), enum_from<Team>(choose->team()),
                           class_from(choose->player_class())};
  }
  if (const auto* place = from.body_as_Place()) {
    return command::Place{place->slot(), vector_from(place->position()),
                          vector_from(place->velocity()), place->health()};
  }
  if (const auto* say = from.body_as_Say())
    return command::Say{say->speaker(), text_from(say->text()), say->team_only()};
  if (const auto* restore = from.body_as_Restore())
    return command::Restore{restore->slot(), read_progress(*restore)};
  if (const auto* message = from.body_as_Message()) {
    const ByteView data = bytes_from(message->data());
    require(data.size() <= protocol::max_game_message_bytes, "a message is too long");
    return command::Message{message->slot(), message->kind(), {data.begin(), data.end()}};
  }
  if (const auto* change = from.body_as_ChangeArena()) {
    return command::ChangeArena{nullptr, checked_time(change->tick()), change->seed(),
                                change->joins(),
                                list_from(change->players(), max_slots, read_player)};
  }
  if (const auto* ready = from.body_as_Ready()) return command::Ready{ready->slot()};
  if (const auto* change = from.body_as_ChangeSettings())
    return command::ChangeSettings{list_from(change->values(), max_settings, pair_from)};
  throw InputError("it holds a command that no server makes");
}

// ---- The level ----

auto write_marker(Builder& out, const level::Marker& marker, std::optional<Team> team = {}) {
  const wire::Vec3 position = to_wire(marker.position);
  return stored::CreateMarker(out, &position, marker.yaw, marker.line, to_stored(team));
}

level::Marker read_marker(const stored::Marker& from) {
  return {vector_from(from.position()), from.yaw(), from.line()};
}

auto write_entity(Builder& out, const level::LevelEntity& entity) {
  const auto keys = write_pairs(out, entity.keys);
  const wire::Vec3 position = to_wire(entity.position);
  const wire::Box bounds = to_wire(entity.bounds.value_or(Box{}));
  return stored::CreateEntity(out, write_text(out, entity.class_name), keys, &position, entity.yaw,
                              entity.bounds ? &bounds : nullptr);
}

std::vector<level::LevelEntity> read_entities(const stored::Level& from) {
  // Tables can share their text, so it is counted as it is copied.
  std::size_t bytes = 0;
  const auto read_key = [&](const wire::Setting& one) {
    auto pair = pair_from(one);
    bytes += 1 + pair.first.size() + pair.second.size();
    require(bytes <= level::max_kept_bytes, "its level holds too much");
    return pair;
  };
  return list_from(from.entities(), level::max_kept_entities, [&](const stored::Entity& one) {
    return level::LevelEntity{
        text_from(one.class_name()), list_from(one.keys(), level::max_keys, read_key),
        vector_from(one.position()), one.yaw(),
        one.bounds() != nullptr ? std::optional(box_from(one.bounds())) : std::nullopt};
  });
}

PackedLevel read_level(const stored::Level& from) {
  const auto spawn = [](const stored::Marker& one) {
    return level::Spawn{read_marker(one), team_from(one.team())};
  };
  const auto coop = [](const wire::Coop& one) {
    return Coop{enum_from<Team>(one.team()), box_from(&one.bounds())};
  };
  return {{.name = text_from(from.name()),
           .bounds = box_from(from.bounds()),
           .spawns = list_from(from.spawns(), max_list_items, spawn),
           .coops = list_from(from.coops(), max_list_items, coop),
           .foxes = list_from(from.foxes(), max_list_items, read_marker),
           .chickens = list_from(from.chickens(), max_list_items, read_marker),
           .dens = list_from(from.dens(), max_list_items, read_marker),
           .flags = list_from(from.flags(), max_list_items, spawn),
           .entities = read_entities(from)},
          bytes_from(from.geometry()),
          from.hazards() != nullptr ? bytes_from(from.hazards()) : ByteView{}};
}

/// The work on a brush goes as the square of its planes, and bevels make those several times its
/// faces.
constexpr std::size_t max_plane_effort = 20 * level::max_brush_effort;

bool is_affordable(const Geometry& geometry) {
  std::size_t effort = 0;
  const auto add = [&](const Brush& brush) { effort += brush.planes.size() * brush.planes.size(); };
  std::ranges::for_each(geometry.solids, add);
  for (const Mover& mover : geometry.movers) std::ranges::for_each(mover.solids, add);
  for (const Liquid& liquid : geometry.liquids) add(liquid.volume);
  for (const HurtVolume& hurt : geometry.hurt_volumes) add(hurt.volume);
  return geometry.solids.size() <= level::max_shapes && effort <= max_plane_effort;
}

}  // namespace

Bytes store_command(const game::MatchCommand& any) {
  Builder out;
  const auto write = [&]<typename Kind>(const Kind& kind) {
    if constexpr (std::is_same_v<Kind, command::Step>) {
      return stored::CreateCommand(out);
    } else {
      return as_command(out, write_command(out, kind));
    }
  };
  return protocol::finish(out, std::visit(write, any));
}

game::MatchCommand restore_command(ByteView bytes, std::uint32_t version) {
  if (version == 1) return version_1::read_command(bytes);
  const Bytes aligned(bytes.begin(), bytes.end());
  return read_command(root_of<stored::Command>(aligned, "a command is damaged"));
}

Bytes store_level(const level::Level& level, const Geometry& geometry) {
  Builder out;
  const auto markers = [&](const std::vector<level::Marker>& list) {
    return protocol::write_tables(
        out, list, [&](const level::Marker& marker) { return write_marker(out, marker); });
  };
  const auto with_teams = [&](const std::vector<level::Spawn>& list) {
    return protocol::write_tables(
        out, list, [&](const level::Spawn& spawn) { return write_marker(out, spawn, spawn.team); });
  };
  std::vector<wire::Coop> coops;
  coops.reserve(level.coops.size());
  for (const Coop& coop : level.coops) coops.emplace_back(to_wire(coop.bounds), to_wire(coop.team));
  const auto entities = protocol::write_tables(
      out, level.entities, [&](const level::LevelEntity& one) { return write_entity(out, one); });
  const wire::Box bounds = to_wire(level.bounds);
  return protocol::finish(
      out, stored::CreateLevel(out, write_text(out, level.name), &bounds,
                               out.CreateVector(protocol::pack_level(geometry, &level.surfaces)), 0,
                               with_teams(level.spawns), protocol::write_structs(out, coops),
                               markers(level.foxes), markers(level.chickens), markers(level.dens),
                               with_teams(level.flags), entities));
}

level::Level restore_level(ByteView bytes, std::uint32_t version) {
  constexpr const char* damaged = "its level is damaged";
  const Bytes aligned(bytes.begin(), bytes.end());
  PackedLevel packed = version == 1 ? version_1::read_level(aligned)
                                    : read_level(root_of<stored::Level>(aligned, damaged));
  auto solids = protocol::unpack_level(packed.geometry);
  auto hazards =
      packed.hazards.empty() ? protocol::LevelContents{} : protocol::unpack_level(packed.hazards);
  if (!solids || !hazards) throw InputError(damaged);

  level::Level level = std::move(packed.level);
  level.file = "its level";
  level.geometry = std::move(solids->geometry);
  level.surfaces = std::move(solids->surfaces).value_or(Surfaces{});
  for (Brush& volume : hazards->geometry.solids)
    level.geometry.hurt_volumes.push_back({std::move(volume)});
  const std::size_t most =
      std::max({level.spawns.size(), level.geometry.hurt_volumes.size(), level.coops.size(),
                level.foxes.size(), level.chickens.size(), level.dens.size(), level.flags.size()});
  require(most <= level::max_of_a_kind && is_affordable(level.geometry),
          "its level holds too much");
  return level;
}

}  // namespace tallyho::record
