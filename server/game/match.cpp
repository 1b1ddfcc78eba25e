#include "server/game/match.hpp"

#include <algorithm>
#include <cassert>

#include "server/game/rules/rules.hpp"
#include "shared/sim/weapons/weapons.hpp"

namespace tallyho::game {
namespace {

/// What an ability does to the rest of the match. What it does to its user is in `step`.
void perform(MatchState& match, const AbilityUse& use) {
  for (const Ability ability : {Ability::rifle, Ability::grenade}) {
    if (use.fired.contains(ability))
      fire_weapon(match, use, weapon_of(ability, use.state, match.settings.sim));
  }
  if (use.fired.contains(Ability::pack)) toss_pack(match, use);
  if (use.fired.contains(Ability::revive)) revive_teammate(match, use);
  if (use.pressed_use) use_hands(match, use);
}

void run_tick(MatchState& match, std::span<const UserCommand> commands) {
  ++match.tick;
  match.shots.clear();

  move_players(match, commands);
  place_movers(match);
  respawn_players(match);
  carry_animals(match);
  match.animals.step(match.events, match.placed_movers, match.earlier_movers);
  match.bodies.step(match.world(), match.earlier_movers);
  record_hitboxes(match);

  age_packs(match);
  lose_fallen_bodies(match);
  // On the scoreboard players still move, as their clients predict, but the result stands.
  if (match.phase == Phase::play) {
    for (const AbilityUse& use : match.ability_uses) perform(match, use);
    pick_up_packs(match);
    touch_objects(match);
  }
  tell_modes(match);
  for (const auto& mode : match.modes) mode->tick();
  advance_projectiles(match);
  regenerate_medics(match);
  match.bodies.remove_spent();

  tell_modes(match);
  advance_phase(match);
  tell_modes(match);
  list_entities(match);
  assert(std::ranges::is_sorted(match.entities, {}, &Entity::id));
}

bool apply_to(MatchState& match, const command::Step& command) {
  run_tick(match, command.commands);
  return true;
}

bool apply_to(MatchState& match, const command::Join& command) {
  admit(match, command.slot, command.join_info);
  advance_phase(match);
  return true;
}

bool apply_to(MatchState& match, const command::Resume& command) {
  readmit(match, command.slot, command.join_info, command.former);
  advance_phase(match);
  return true;
}

bool apply_to(MatchState& match, const command::Leave& command) {
  Player* player = match.players.find(command.slot);
  if (player == nullptr) return false;
  dismiss(match, *player);
  return true;
}

bool apply_to(MatchState& match, const command::Choose& command) {
  Player* player = match.players.find(command.slot);
  if (player == nullptr) return false;
  change_side(match, *player, command.team, command.player_class);
  advance_phase(match);
  return true;
}

bool apply_to(MatchState& match, const command::Place& command) {
  Player* player = match.players.find(command.slot);
  if (player == nullptr || !player->is_alive()) return false;
  place_player(match, *player, command.position, command.velocity, command.health);
  return true;
}

bool apply_to(MatchState& match, const command::Say& command) {
  if (command.speaker == no_entity) {
    chat_from_server(match, command.text);
    return true;
  }
  Player* player = match.players.find(command.speaker);
  return player != nullptr && chat_from_player(match, *player, command.text, command.team_only);
}

bool apply_to(MatchState& match, const command::Restore& command) {
  Player* player = match.players.find(command.slot);
  if (player == nullptr) return false;
  add_progress(match, *player, command.progress);
  return true;
}

bool apply_to(MatchState& match, const command::ChangeArena& command) {
  if (command.settings) {
    assert(have_same_rows(match.settings.sim, command.settings->sim));
    match.settings = *command.settings;
  }
  match.earlier_sim = match.settings.sim;
  match.tick = command.tick;
  match.random = Random(command.seed);
  match.players.assign(command.players, command.joins);
  restart(match, command.arena, command.ruleset);
  list_entities(match);
  return true;
}

bool apply_to(MatchState& match, const command::Ready& command) {
  Player* player = match.players.find(command.slot);
  if (player == nullptr || !player->is_loading()) return false;
  finish_loading(match, *player);
  advance_phase(match);
  return true;
}

bool apply_to(MatchState& match, const command::Message& command) {
  Player* player = match.players.find(command.slot);
  if (player == nullptr) return false;
  for (const auto& mode : match.modes) mode->on_message(*player, command.kind, command.data);
  return true;
}

bool apply_to(MatchState& match, const command::ChangeSettings& command) {
  match.earlier_sim = match.settings.sim;
  [[maybe_unused]] const Result<> taken = set_values(match.settings, command.values);
  assert(taken && have_same_rows(match.earlier_sim, match.settings.sim));
  match.bodies.update_gravity();
  for (const auto& mode : match.modes) mode->on_settings_changed();
  return true;
}

}  // namespace

MatchState::MatchState(const MatchSettings& rules, std::shared_ptr<const Arena> first_arena,
                       std::uint64_t seed, Tick first_tick, Ruleset first_ruleset)
    : settings(rules),
      earlier_sim(rules.sim),
      arena(std::move(first_arena)),
      ruleset(std::move(first_ruleset)),
      random(seed),
      tick(first_tick),
      movers(arena->world, settings.sim.tick_rate),
      bodies(settings, *arena),
      animals(settings.animals, settings.sim, arena->animal_world(), 0, AnimalSpawns{}),
      player_boxes(settings.sim.ticks(settings.combat.max_rewind_ms)),
      fox_boxes(settings.sim.ticks(settings.combat.max_rewind_ms)) {}

Match::Match(const MatchSettings& settings, std::shared_ptr<const Arena> arena, std::uint64_t seed,
             Tick first_tick, const std::optional<AnimalSpawns>& spawns, Ruleset ruleset)
    : state_(std::make_unique<MatchState>(settings, std::move(arena), seed, first_tick,
                                          std::move(ruleset))),
      seed_(seed) {
  set_up_level(*state_, spawns);
  tell_modes(*state_);
}

Match::~Match() = default;

bool Match::apply(const MatchCommand& command) {
  const std::size_t earlier_events = state_->events.size();
  const bool accepted =
      std::visit([this](const auto& kind) { return apply_to(*state_, kind); }, command);
  tell_modes(*state_);
  for (Event& event : std::span(state_->events).subspan(earlier_events)) event.tick = tick();
  if (observer_) observer_(command);
  return accepted;
}

void Match::observe(std::function<void(const MatchCommand&)> observer) {
  observer_ = std::move(observer);
  state_->reports_shots = static_cast<bool>(observer_);
}

void Match::change_arena(std::shared_ptr<const Arena> arena, std::span<const Slot> loading,
                         Ruleset ruleset, std::shared_ptr<const MatchSettings> settings) {
  std::vector<Player> staying(players().begin(), players().end());
  for (Player& player : staying) {
    if (player.is_loading()) player.respawn_at = 0;
    if (std::ranges::count(loading, player.slot()) > 0) player.respawn_at = when_ready;
  }
  apply(command::ChangeArena{.arena = std::move(arena),
                             .tick = tick(),
                             .seed = Random(state_->random).next(),
                             .joins = state_->players.joins(),
                             .players = std::move(staying),
                             .ruleset = std::move(ruleset),
                             .settings = std::move(settings)});
  if (!state_->settings.match.even_teams) return;
  for (const command::Choose& move : moves_to_even_teams(*state_)) apply(move);
}

bool Match::wants_next_arena() const {
  return state_->phase == Phase::scoreboard && state_->tick >= state_->phase_end;
}

std::optional<Tick> Match::phase_end() const {
  return state_->phase == Phase::warm_up ? std::nullopt : std::optional(state_->phase_end);
}

int Match::max_health(const Player& player) const {
  return health_cap(player.state, state_->settings);
}

std::span<const ShotReport> Match::shots() const { return state_->shots; }
Tick Match::tick() const { return state_->tick; }
Phase Match::phase() const { return state_->phase; }
int Match::team_score(Team team) const { return state_->team_scores[index_of(team)]; }
const MatchSettings& Match::settings() const { return state_->settings; }
const std::shared_ptr<const Arena>& Match::arena() const { return state_->arena; }
const Ruleset& Match::ruleset() const { return state_->ruleset; }
std::span<const HudEntry> Match::hud() const { return state_->hud.all(); }
std::span<const Player> Match::players() const { return state_->players.all(); }
const Player* Match::player(Slot slot) const { return state_->players.find(slot); }
std::span<const Entity> Match::entities() const { return state_->entities; }
std::span<const Body> Match::bodies() const { return state_->bodies.all(); }
const Animals& Match::animals() const { return state_->animals; }
Tick Match::level_tick() const { return state_->level_tick(); }
const Movers& Match::movers() const { return state_->movers; }
WorldView Match::world() const { return state_->world(); }
const Events& Match::events() const { return state_->events; }
std::span<const Credit> Match::credits() const { return state_->credits; }
std::span<const Request> Match::requests() const { return state_->requests; }

void Match::clear_events() {
  state_->events.clear();
  state_->events_heard = 0;
  state_->credits.clear();
  state_->requests.clear();
}

}  // namespace tallyho::game
