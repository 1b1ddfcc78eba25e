#include "server/game/match.hpp"

#include "server/game/rules/rules.hpp"

namespace tallyho::game {
namespace {

/// What an ability does to the rest of the match. What it does to its user is in `step`.
void perform(MatchState& match, const Action& action) {
  if (action.fired.contains(Ability::rifle)) fire_rifle(match, action);
  if (action.fired.contains(Ability::grenade)) throw_grenade(match, action);
  if (action.fired.contains(Ability::pack)) toss_pack(match, action);
  if (action.fired.contains(Ability::revive)) revive_teammate(match, action);
  if (action.pressed_use) use_hands(match, action);
}

void run_tick(MatchState& match, std::span<const Command> commands) {
  ++match.tick;

  move_players(match, commands);
  respawn_players(match);
  carry_animals(match);
  match.animals.step(match.events);
  match.bodies.step();
  record_hitboxes(match);

  age_packs(match);
  lose_fallen_bodies(match);
  // On the scoreboard players still move, as their clients predict, but the result stands.
  if (match.phase == Phase::play) {
    for (const Action& action : match.actions) perform(match, action);
    pick_up_packs(match);
    deliver_chickens(match);
  }
  explode_grenades(match);
  regenerate_medics(match);
  match.bodies.remove_spent();

  advance_phase(match);
  list_entities(match);
}

bool answer(MatchState& match, const call::Step& call) {
  run_tick(match, call.commands);
  return true;
}

bool answer(MatchState& match, const call::Join& call) {
  admit(match, call.slot, call.newcomer);
  advance_phase(match);
  return true;
}

bool answer(MatchState& match, const call::Resume& call) {
  readmit(match, call.slot, call.newcomer, call.former);
  advance_phase(match);
  return true;
}

bool answer(MatchState& match, const call::Leave& call) {
  Player* player = match.players.find(call.slot);
  if (player == nullptr) return false;
  dismiss(match, *player);
  return true;
}

bool answer(MatchState& match, const call::Choose& call) {
  Player* player = match.players.find(call.slot);
  if (player == nullptr) return false;
  change_side(match, *player, call.team, call.player_class);
  advance_phase(match);
  return true;
}

bool answer(MatchState& match, const call::Place& call) {
  Player* player = match.players.find(call.slot);
  if (player == nullptr || !player->is_alive()) return false;
  place_player(match, *player, call.position, call.velocity, call.health);
  return true;
}

bool answer(MatchState& match, const call::Say& call) {
  if (call.speaker == no_entity) {
    chat_from_server(match, call.text);
    return true;
  }
  Player* player = match.players.find(call.speaker);
  return player != nullptr && chat_from_player(match, *player, call.text, call.team_only);
}

bool answer(MatchState& match, const call::RestoreXp& call) {
  Player* player = match.players.find(call.slot);
  if (player == nullptr) return false;
  add_xp(match, *player, call.first_aid_xp);
  return true;
}

bool answer(MatchState& match, const call::ChangeArena& call) {
  match.tick = call.tick;
  match.random = Random(call.seed);
  match.players.assign(call.players, call.joins);
  restart(match, call.arena);
  list_entities(match);
  return true;
}

}  // namespace

MatchState::MatchState(const MatchSettings& rules, std::shared_ptr<const Arena> first_arena,
                       std::uint64_t seed, Tick first_tick, const std::optional<Cast>& cast)
    : settings(rules),
      arena(std::move(first_arena)),
      random(seed),
      tick(first_tick),
      bodies(settings, *arena),
      animals(settings.animals, settings.sim, arena->habitat(), random.next(), cast),
      player_boxes(settings.sim.ticks(settings.combat.max_rewind_ms)),
      fox_boxes(settings.sim.ticks(settings.combat.max_rewind_ms)) {}

Match::Match(const MatchSettings& settings, std::shared_ptr<const Arena> arena, std::uint64_t seed,
             Tick first_tick, const std::optional<Cast>& cast)
    : state_(std::make_unique<MatchState>(settings, std::move(arena), seed, first_tick, cast)),
      seed_(seed) {}

Match::~Match() = default;

bool Match::apply(const Call& call) {
  const bool accepted =
      std::visit([this](const auto& kind) { return answer(*state_, kind); }, call);
  if (observer_) observer_(call);
  return accepted;
}

void Match::change_arena(std::shared_ptr<const Arena> arena) {
  apply(call::ChangeArena{.arena = std::move(arena),
                          .tick = tick(),
                          .seed = Random(state_->random).next(),
                          .joins = state_->players.joins(),
                          .players = {players().begin(), players().end()}});
}

bool Match::wants_next_arena() const {
  return state_->phase == Phase::scoreboard && state_->tick >= state_->phase_end;
}

std::optional<Tick> Match::phase_end() const {
  return state_->phase == Phase::warm_up ? std::nullopt : std::optional(state_->phase_end);
}

Tick Match::tick() const { return state_->tick; }
Phase Match::phase() const { return state_->phase; }
int Match::team_score(Team team) const { return state_->team_scores[index_of(team)]; }
const MatchSettings& Match::settings() const { return state_->settings; }
const std::shared_ptr<const Arena>& Match::arena() const { return state_->arena; }
std::span<const Player> Match::players() const { return state_->players.all(); }
const Player* Match::player(Slot slot) const { return state_->players.find(slot); }
std::span<const Entity> Match::entities() const { return state_->entities; }
std::span<const Body> Match::bodies() const { return state_->bodies.all(); }
const Animals& Match::animals() const { return state_->animals; }
const Events& Match::events() const { return state_->events; }
void Match::clear_events() { state_->events.clear(); }

}  // namespace tallyho::game
