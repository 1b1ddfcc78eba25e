#include "client-stub/c_api/frame_client.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "shared/sim/match/step_events.hpp"
#include "shared/sim/weapons/weapons.hpp"

namespace tallyho::c_api {
namespace {

/// Longer than any timeout, and short enough that no jump of the caller's clock costs precision.
constexpr Seconds longest_frame = 600;

/// The eye is held this far below a ceiling, for the sake of a camera's near plane.
constexpr float eye_clearance = 4;

}  // namespace

void FrameClient::update(Seconds now, std::optional<Input> input) {
  assert(std::isfinite(now));
  const Seconds elapsed = std::clamp(now - last_frame_.value_or(now), 0.0, longest_frame);
  last_frame_ = now;
  clock_ += elapsed;
  input_ = input.value_or(input_.released());
  events_.clear();
  others_.clear();
  standings_.clear();

  client_->receive(clock_);
  if (client_->playing()) play(elapsed);
  if (!client_->playing()) local_.reset();
  client_->send();

  for (const Event& event : client_->events()) events_.push_back({event});
  for (const auto& [slot, standing] : client_->scoreboard().standings)
    standings_.push_back(&standing);
}

void FrameClient::play(Seconds elapsed) {
  take_corrections();
  if (!can_follow(client_->following())) client_->follow(no_entity);
  // The player has pointed at what the last update showed.
  const client::Sight sight{local_->eye, {input_.yaw, input_.pitch}, local_->view_time};
  local_->buttons.note_frame(input_.buttons, sight);
  while (client_->wants_input()) predict_tick(sight);
  local_->pose.pass_time(elapsed, client_->world().input_clock().fraction());
  local_->movers.show(client_->world(), elapsed, local_->pose.ticks_behind(),
                      client_->settings().tick_rate);
  show_others();
  show_eye();
}

void FrameClient::take_corrections() {
  const auto& spawn = client_->spawn();
  if (local_ && !spawn) {
    local_->pose.correct(client_->state().position);
    return local_->movers.correct(client_->world());
  }
  const Angle own_yaw = local_ ? input_.yaw : client_->state().yaw;
  local_ = {SmoothPose(predicted_point()), local_ ? local_->buttons : ButtonLatch(),
            eye_of(client_->state(), client_->settings()), client_->world().view_time()};
  announce(EventType::spawned, 0, spawn && spawn->facing ? *spawn->facing : own_yaw);
}

// Local events come from here alone, and so never from the ticks that a correction runs again.
void FrameClient::predict_tick(const client::Sight& sight) {
  const SimSettings& settings = client_->settings();
  const auto [down, pressed] = local_->buttons.take_tick();
  Input input = input_;
  input.buttons = down;
  // A spectator's own camera waits while it follows.
  if (client_->following() != no_entity) input = input.released();

  // A weapon whose button is only being held points as the present frame does.
  client::Sight aimed = sight;
  for (const Ability weapon : {Ability::pack, Ability::grenade, Ability::rifle}) {
    const Button button = settings.abilities[weapon].button;
    if ((pressed & bit_of(button)) != 0) aimed = local_->buttons.sight_of(button);
  }

  const PlayerState before = client_->state();
  const client::Advance result = client_->advance(input, aimed);
  for (const Ability ability : settings.abilities.ids()) {
    if (result.fired.contains(ability)) announce(EventType::ability, static_cast<int>(ability), {});
  }
  step_events_.clear();
  add_step_events(client_->slot(), before, result, settings, step_events_);
  if (const auto& shot = result.shot) {
    step_events_.push_back({.type = EventType::shot,
                            .actor = client_->slot(),
                            .target = shot->target,
                            .position = shot->impact,
                            .weapon = weapon_in_hand(result.state, settings)});
  }
  for (const Event& event : step_events_) events_.push_back({event});

  if (result.teleported) {
    local_->pose = SmoothPose(predicted_point());
    announce(EventType::teleported, 0, result.state.yaw);
  } else {
    const BrushCache& solids = client_->world().predictor().solids();
    local_->pose.advance(predicted_point(), stair_height(before, result, settings, solids));
  }
}

void FrameClient::show_others() {
  const client::ClientWorld& world = client_->world();
  const double time = local_->view_time = world.view_time();
  const auto tick_rate = static_cast<float>(client_->settings().tick_rate);
  for (const client::Track& track : world.tracks().all()) {
    if (track.id() == client_->slot()) continue;
    ShownEntity& shown =
        others_.emplace_back(ShownEntity{track.at(time), track.velocity_at(time) * tick_rate});
    // What is held goes with its holder.
    const bool is_held = shown.status.kind != EntityKind::player && shown.status.link < max_slots;
    const client::Track* holder = is_held ? world.tracks().find(shown.status.link) : nullptr;
    const Entity rider = (holder != nullptr ? *holder : track).at(time);
    shown.pose.position += local_->movers.shift_of(client::hitbox_of(rider, client_->settings()));
  }
}

void FrameClient::show_eye() {
  const auto [feet, eye_height] = local_->pose.shown();
  local_->eye = feet + up * eye_height;
  // An eye that lags above its place could be in a ceiling that the player has ducked under.
  const float tick_eye_height = predicted_point().eye_height;
  if (eye_height <= tick_eye_height + skin) return;
  const Vec3 lowest = feet + up * tick_eye_height;
  const Trace headroom =
      client_->world().predictor().solids().sweep({}, lowest, local_->eye + up * eye_clearance);
  if (headroom.hit()) local_->eye.z = std::max(lowest.z, headroom.end.z - eye_clearance);
}

Team FrameClient::own_team() const {
  const auto& standings = client_->scoreboard().standings;
  if (const auto own = standings.find(client_->slot()); own != standings.end())
    return own->second.team;
  const client::Track* track = client_->world().tracks().find(client_->slot());
  return track != nullptr ? track->status().team : Team::spectator;
}

bool FrameClient::can_follow(EntityId player) const {
  const auto& standings = client_->scoreboard().standings;
  // Just after a join there is no scoreboard yet.
  if (standings.empty()) return client_->state().life == Life::spectating;
  const auto standing = standings.find(player);
  return own_team() == Team::spectator && standing != standings.end() &&
         standing->second.team != Team::spectator;
}

const FrameClient::ShownEntity* FrameClient::followed() const {
  if (client_->following() == no_entity) return nullptr;
  const auto found = std::ranges::find(others_, client_->following(), &Entity::id);
  return found != others_.end() ? &*found : nullptr;
}

const client::LevelMesh* FrameClient::mesh() {
  const auto& level = client_->loaded_level();
  assert(level);
  if (meshed_level_.lock() != level) {
    mesh_.reset();
    mesh_ = client::build_level_mesh(level->world, level->surfaces);
    meshed_level_ = level;
  }
  return mesh_ ? &*mesh_ : nullptr;
}

SmoothPose::Point FrameClient::predicted_point() const {
  const PlayerState& state = client_->state();
  return {state.position, eye_of(state, client_->settings()).z - state.position.z};
}

void FrameClient::announce(EventType type, int value, std::optional<Angle> facing) {
  events_.push_back({{.type = type,
                      .actor = client_->slot(),
                      .value = value,
                      .position = client_->state().position},
                     facing});
}

}  // namespace tallyho::c_api
