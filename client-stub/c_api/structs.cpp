#include "client-stub/c_api/structs.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>

#include "protocol/crypto/key_file.hpp"
#include "shared/sim/match/hazard.hpp"
#include "shared/sim/movement/abilities.hpp"
#include "shared/sim/weapons/weapons.hpp"
#include "shared/util/text.hpp"

namespace tallyho::c_api {
namespace {

// The header's numbers are the wire's, which never change. Teams and reasons are one higher, to
// leave 0 for "none".
template <typename Enum>
constexpr std::uint32_t number_of(Enum value) {
  return static_cast<std::uint32_t>(value);
}

std::uint32_t team_to_c(Team team) { return number_of(team) + 1; }

std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }

std::uint32_t flag_if(bool condition, std::uint32_t flag) { return condition ? flag : 0; }

std::uint32_t flags_of(const Pose& pose) {
  return flag_if(pose.on_ground, TALLYHO_FLAG_ON_GROUND) |
         flag_if(pose.crouched, TALLYHO_FLAG_CROUCHED) | flag_if(pose.flying, TALLYHO_FLAG_FLYING) |
         flag_if(pose.vaulting, TALLYHO_FLAG_VAULTING) | flag_if(pose.firing, TALLYHO_FLAG_FIRING);
}

std::uint32_t flags_of(const PlayerState& state) {
  return flag_if(state.on_ground, TALLYHO_FLAG_ON_GROUND) |
         flag_if(is_crouched(state.duck), TALLYHO_FLAG_CROUCHED) |
         flag_if(state.timers(Ability::fly).running_ticks > 0, TALLYHO_FLAG_FLYING) |
         flag_if(state.timers(Ability::vault).running_ticks > 0, TALLYHO_FLAG_VAULTING) |
         flag_if(state.timers(Ability::rifle).cooldown_ticks > 0, TALLYHO_FLAG_FIRING) |
         flag_if(state.life == Life::down, TALLYHO_FLAG_DOWN) |
         flag_if(state.life == Life::spectating, TALLYHO_FLAG_SPECTATING);
}

std::int8_t axis_from_c(float share) {
  return static_cast<std::int8_t>(std::lround(std::clamp(share, -1.0F, 1.0F) * full_axis));
}

/// Negative when no end is known.
float seconds_until(std::optional<std::uint32_t> end_tick, const FrameClient& frames) {
  if (!end_tick || !frames.playing()) return -1;
  const client::Client& client = frames.client();
  const auto ticks =
      static_cast<std::int32_t>(*end_tick - static_cast<std::uint32_t>(client.world().tick()));
  return static_cast<float>(std::max(ticks, 0)) * client.settings().tick_seconds();
}

void look_through(const FrameClient::ShownEntity& followed, const SimSettings& settings,
                  const Space& space, tallyho_player& player) {
  const PlayerState state{.position = followed.pose.position,
                          .duck = followed.pose.crouched ? Duck::ducked : Duck::standing};
  player.following = followed.id;
  player.position = space.vector_out(state.position);
  player.eye = space.vector_out(eye_of(state, settings));
  player.velocity = space.vector_out(followed.velocity);
  player.yaw = space.yaw_out(followed.pose.yaw);
  player.pitch = space.pitch_out(followed.pose.pitch);
}

static_assert(number_of(client::JoinStage::connecting) == TALLYHO_STAGE_CONNECTING &&
              number_of(client::JoinStage::ended) == TALLYHO_STAGE_ENDED);
static_assert(number_of(Hazard::volume) == TALLYHO_HAZARD_VOLUME &&
              number_of(Hazard::crush) == TALLYHO_HAZARD_CRUSH);
static_assert(protocol::max_game_message_bytes == TALLYHO_MAX_MESSAGE_BYTES);

}  // namespace

std::uint32_t side_to_c(Team team) {
  return team == Team::spectator ? std::uint32_t{TALLYHO_TEAM_NONE} : team_to_c(team);
}

Result<Side> side_from_c(std::uint32_t team, std::uint32_t player_class) {
  if (team > count_of<Team>) return input_failure("team is not one of TALLYHO_TEAM_*");
  if (player_class >= max_classes)
    return input_failure("player_class is not one of TALLYHO_CLASS_*");
  return Side{team == TALLYHO_TEAM_NONE ? std::nullopt : std::optional(static_cast<Team>(team - 1)),
              static_cast<PlayerClass>(player_class)};
}

Result<client::ClientOptions> from_c(const tallyho_options& options) {
  const auto side = side_from_c(options.team, options.player_class);
  if (!side) return Failure(side.error());
  client::ClientOptions result{.rejoins = true};
  result.hello.name = text_or_empty(options.name);
  result.hello.team = side->team;
  result.hello.player_class = side->player_class;
  result.hello.class_name = text_or_empty(options.class_name);
  result.hello.password = text_or_empty(options.password);
  result.hello.token = text_or_empty(options.token);

  if (options.address == nullptr) return input_failure("address is null");
  const auto server = protocol::connector_for(options.address);
  if (!server) return Failure(server.error());
  result.connection.server = *server;
  // An empty key is refused, where taking it for none would silently trust any server.
  if (options.server_key != nullptr) {
    const auto key = crypto::parse_public_key(options.server_key);
    if (!key) return Failure(key.error());
    result.connection.server_key = *key;
  }
  if (const std::string path = text_or_empty(options.identity_file); !path.empty()) {
    const auto identity = crypto::load_or_create_key(path, crypto::KeyKind::identity);
    if (!identity) return Failure(identity.error());
    result.connection.identity = *identity;
  }
  return result;
}

Result<Input> from_c(const tallyho_input& input, const Space& space) {
  for (const float number : {input.forward, input.right, input.yaw, input.pitch}) {
    if (!std::isfinite(number)) return input_failure("the input has a number that is not finite");
  }
  return Input{axis_from_c(input.forward), axis_from_c(input.right), space.yaw_in(input.yaw),
               space.pitch_in(input.pitch), static_cast<Buttons>(input.buttons)};
}

tallyho_entity to_c(const FrameClient::ShownEntity& entity, const Space& space) {
  const Status& status = entity.status;
  const bool down = status.kind == EntityKind::player && status.health == 0;
  return {.id = entity.id,
          .generation = status.generation,
          .kind = number_of(status.kind),
          .position = space.vector_out(entity.pose.position),
          .yaw = space.yaw_out(entity.pose.yaw),
          .pitch = space.pitch_out(entity.pose.pitch),
          .flags = flags_of(entity.pose) | flag_if(down, TALLYHO_FLAG_DOWN),
          .team = side_to_c(status.team),
          .health = status.health,
          .state = status.state,
          .link = status.link,
          .velocity = space.vector_out(entity.velocity),
          .weapon = number_of(status.weapon)};
}

tallyho_event to_c(const FrameClient::ShownEvent& shown, const Space& space) {
  const Event& event = shown.event;
  const bool may_be_spectator = event.type == EventType::joined || event.type == EventType::left ||
                                event.type == EventType::team_changed ||
                                event.type == EventType::team_chat;
  tallyho_event result{.type = number_of(event.type),
                       .actor = event.actor,
                       .target = event.target,
                       .team = may_be_spectator ? team_to_c(event.team) : side_to_c(event.team),
                       .value = event.value,
                       .position = space.vector_out(event.position),
                       .yaw = shown.facing ? space.yaw_out(*shown.facing) : 0,
                       .tick = static_cast<std::uint32_t>(event.tick),
                       .weapon = number_of(event.weapon),
                       .skill = number_of(event.skill)};
  copy_text(result.text, event.text);
  return result;
}

tallyho_standing to_c(const Standing& standing, const client::Scoreboard& scoreboard) {
  tallyho_standing result{.id = standing.slot,
                          .team = team_to_c(standing.team),
                          .player_class = number_of(standing.player_class),
                          .score = standing.score,
                          .kills = standing.kills,
                          .deaths = standing.deaths,
                          .first_aid_xp = standing.skills[0].xp,
                          .first_aid_level = standing.skills[0].level,
                          .ping_ms = scoreboard.pings_ms[standing.slot],
                          .bot = standing.bot ? 1U : 0U};
  copy_text(result.name, standing.name);
  return result;
}

tallyho_message to_c(const protocol::GameMessage& message) {
  assert(message.data.size() <= TALLYHO_MAX_MESSAGE_BYTES);
  tallyho_message result{.kind = message.kind,
                         .sender = message.sender,
                         .byte_count = static_cast<std::uint32_t>(message.data.size())};
  std::ranges::copy(message.data, result.bytes);
  return result;
}

tallyho_setting to_c(const SettingList::value_type& setting) {
  const auto& [key, value] = setting;
  constexpr double largest = std::numeric_limits<float>::max();
  const double number = parse_number(value).value_or(value == "true" ? 1 : 0);
  tallyho_setting result{.number = static_cast<float>(std::clamp(number, -largest, largest))};
  copy_text(result.key, key);
  copy_text(result.value, value);
  return result;
}

tallyho_player player_of(const FrameClient& frames, const Space& space) {
  assert(frames.playing());
  const client::Client& client = frames.client();
  const PlayerState& state = client.state();
  const client::Track* track = client.world().tracks().find(client.slot());
  const Status status = track != nullptr ? track->status() : Status{};
  const protocol::OwnStatus own = client.world().own_status().value_or(protocol::OwnStatus{});
  const std::optional<float> cap = speed_cap(state, client.settings());
  tallyho_player player{.id = client.slot(),
                        .position = space.vector_out(frames.feet()),
                        .eye = space.vector_out(frames.eye()),
                        .velocity = space.vector_out(state.velocity),
                        .flags = flags_of(state),
                        .team = team_to_c(frames.own_team()),
                        .player_class = number_of(state.player_class),
                        .health = status.health,
                        .carrying = status.link,
                        .charge = charge_of(state, client.settings()),
                        .max_health = static_cast<std::uint32_t>(own.max_health),
                        .respawn_seconds = seconds_until(own.respawn_tick, frames),
                        .duck = number_of(state.duck),
                        .speed_cap = cap ? space.length_out(*cap) : -1,
                        .following = no_entity,
                        .yaw = space.yaw_out(frames.input().yaw),
                        .pitch = space.pitch_out(frames.input().pitch),
                        .medium = number_of(state.medium),
                        .mover = state.ground_mover,
                        .weapon = number_of(weapon_in_hand(state, client.settings())),
                        .has_goal = own.goal ? 1U : 0U,
                        .goal = space.vector_out(own.goal.value_or(Vec3{}))};
  if (const auto* followed = frames.followed())
    look_through(*followed, client.settings(), space, player);
  return player;
}

tallyho_ability ability_of(const FrameClient& frames, Ability ability) {
  assert(frames.playing());
  const SimSettings& settings = frames.client().settings();
  const PlayerState& state = frames.client().state();
  const AbilitySettings& row = settings.abilities[ability];
  const AbilityTimers& timers = state.timers(ability);
  const auto seconds = [&](int ticks) {
    return static_cast<float>(ticks) * settings.tick_seconds();
  };
  tallyho_ability result{
      .ability = number_of(ability),
      .button = bit_of(row.button),
      .in_class = has_ability(state, ability, settings),
      .ready = state.life == Life::alive && is_ready(state, ability, settings),
      .uses = row.uses,
      .uses_left =
          row.uses == unlimited_uses ? unlimited_uses : std::max(0, row.uses - timers.uses_spent),
      .running_seconds = seconds(timers.running_ticks),
      .cooldown_seconds = seconds(timers.cooldown_ticks),
      .wait_seconds = seconds(timers.wait_ticks),
      .full_running_seconds = seconds(settings.ticks(row.duration_ms)),
      .full_cooldown_seconds = seconds(settings.ticks(cooldown_ms_of(state, ability, settings)))};
  copy_text(result.name, row.name);
  return result;
}

tallyho_weapon weapon_of(const FrameClient& frames, Weapon weapon, const Space& space) {
  assert(frames.playing());
  const SimSettings& settings = frames.client().settings();
  const PlayerState& state = frames.client().state();
  const WeaponSettings& row = settings.weapons[weapon];
  const bool is_in_hand = weapon == weapon_in_hand(state, settings);
  const auto seconds = [&](int ticks) {
    return static_cast<float>(ticks) * settings.tick_seconds();
  };
  tallyho_weapon result{
      .weapon = number_of(weapon),
      .is_projectile = row.kind == WeaponKind::projectile,
      .pellets = static_cast<std::uint32_t>(row.pellets),
      .spread = row.spread * skill_factor(state, Stat::spread, settings),
      .blast_radius = row.has_blast() ? space.length_out(row.splash_radius) : 0,
      .carried = carries(state, weapon, settings),
      .magazine = static_cast<std::uint32_t>(row.magazine),
      .loaded = static_cast<std::uint32_t>(rounds_loaded(state, weapon, settings)),
      .spare_ammo = spare_rounds(state, weapon, settings),
      .switch_seconds = is_in_hand ? seconds(state.inventory.switch_ticks) : 0,
      .reload_seconds = is_in_hand ? seconds(state.inventory.reload_ticks) : 0,
      .full_switch_seconds = seconds(settings.ticks(row.switch_ms)),
      .full_reload_seconds = seconds(settings.ticks(reload_ms_of(state, weapon, settings)))};
  copy_text(result.name, row.name);
  return result;
}

tallyho_class class_of(const ClassTable& classes, PlayerClass player_class) {
  tallyho_class result{.player_class = number_of(player_class)};
  copy_text(result.name, classes[player_class].name);
  return result;
}

tallyho_skill skill_of(const Standing& standing, const SkillTable& skills, Skill skill) {
  const SkillSettings& row = skills[skill];
  const auto [xp, level] =
      index_of(skill) < standing.skills.size() ? standing.skills[index_of(skill)] : SkillProgress{};
  tallyho_skill result{.skill = number_of(skill), .xp = xp, .level = level};
  for (const int needed : row.level_xp) {
    if (needed <= xp) result.level_xp = std::max(result.level_xp, needed);
    if (needed > xp && (result.next_level_xp == 0 || needed < result.next_level_xp))
      result.next_level_xp = needed;
  }
  copy_text(result.name, row.name);
  copy_text(result.title, row.shown_name());
  return result;
}

tallyho_hud_item hud_item_of(const FrameClient& frames, const HudItem& item, const Space& space) {
  assert(frames.playing());
  const bool is_marker = item.kind == HudKind::marker;
  Vec3 position{item.box.centre().x, item.box.centre().y, item.box.min.z};
  if (is_marker && item.entity == frames.client().slot()) position = frames.feet();
  const auto shown = std::ranges::find(frames.others(), item.entity, &Entity::id);
  if (is_marker && shown != frames.others().end()) position = shown->pose.position;
  const auto [min, max] = space.box_out(item.box);
  tallyho_hud_item result{.id = item.id,
                          .kind = number_of(item.kind),
                          .team = side_to_c(item.team),
                          .progress = item.progress,
                          .entity = is_marker ? item.entity : no_entity,
                          .position = space.vector_out(position),
                          .min = min,
                          .max = max};
  copy_text(result.text, item.text);
  return result;
}

tallyho_status status_of(const FrameClient& frames) {
  const client::Client& client = frames.client();
  const protocol::MatchStatus& match = client.scoreboard().status;
  tallyho_status result{.phase = number_of(match.phase),
                        .seconds_left = seconds_until(match.end_tick, frames),
                        .red_score = match.red_score,
                        .blue_score = match.blue_score,
                        .stage = number_of(client.stage()),
                        .progress = client.level_progress()};
  if (frames.playing()) copy_text(result.server_name, client.server_name());
  copy_text(result.level_name, client.level().name);
  copy_text(result.mode, plain_line(client.level().mode, max_name_bytes));
  if (const auto& goodbye = client.ended()) {
    result.end_reason = number_of(goodbye->reason) + 1;
    copy_text(result.end_text, client::explain(*goodbye));
  }
  return result;
}

tallyho_stats stats_of(const FrameClient& frames) {
  const client::Client& client = frames.client();
  const client::ClientStats& stats = client.stats();
  const protocol::Traffic traffic = client.connection().traffic();
  tallyho_stats result{
      .round_trip_ms = static_cast<std::uint32_t>(client.connection().round_trip_ms()),
      .bytes_received = traffic.bytes_received,
      .bytes_sent = traffic.bytes_sent,
      .snapshots = stats.snapshots,
      .missed_snapshots = stats.missed_snapshots,
      .ticks_compared = stats.prediction.ticks_compared,
      .corrections = stats.prediction.corrections(),
      .mispredictions = stats.prediction.mispredictions};
  if (frames.playing()) {
    result.tick_rate = client.settings().tick_rate;
    result.pending_ticks = client.world().predictor().pending();
  }
  return result;
}

}  // namespace tallyho::c_api
