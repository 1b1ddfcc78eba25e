#include "client-stub/c_api/frame_client.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace tallyho::c_api {
namespace {

/// Longer than any timeout, and short enough that no jump of the caller's clock costs precision.
constexpr Seconds longest_frame = 600;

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
  if (client_->playing()) {
    follow_server();
    local_->buttons.note_frame(input_.buttons);
    while (client_->wants_input()) predict_tick();
    local_->pose.pass_time(elapsed, client_->world().input_clock().fraction());
    list_others();
  } else {
    local_.reset();
  }
  client_->send();

  for (const Event& event : client_->events()) events_.push_back({event});
  for (const auto& [slot, standing] : client_->scoreboard().standings)
    standings_.push_back(&standing);
}

void FrameClient::follow_server() {
  if (!local_) {
    local_ = {SmoothPose(predicted_point())};
    return announce(EventType::spawned, 0, client_->state().yaw);
  }
  local_->pose.correct(client_->state().position);
  if (const auto& spawn = client_->spawn()) {
    local_->pose = SmoothPose(predicted_point());
    // Only the snapshot of the very tick of a spawn has its facing: later ones have the input's.
    const bool turned = spawn->actual.yaw != spawn->predicted.yaw;
    announce(EventType::spawned, 0, turned ? spawn->actual.yaw : input_.yaw);
  }
}

// Local events come from here alone, and so never from the ticks that a correction runs again.
void FrameClient::predict_tick() {
  Input input = input_;
  input.buttons = local_->buttons.take_tick();
  const StepResult result = client_->advance(input);
  for (const Ability ability : all_abilities) {
    if (result.fired.contains(ability)) announce(EventType::ability, static_cast<int>(ability), {});
  }
  if (result.teleported) {
    local_->pose = SmoothPose(predicted_point());
    announce(EventType::teleported, 0, result.state.yaw);
  } else {
    local_->pose.advance(predicted_point());
  }
}

void FrameClient::list_others() {
  const client::ClientWorld& world = client_->world();
  for (const client::Track& track : world.tracks().all()) {
    if (track.id() != client_->slot()) others_.push_back(track.at(world.view_time()));
  }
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
