// What stands behind a C API handle: a client, and what it shows in one frame.
#pragma once

#include "client-stub/c_api/button_latch.hpp"
#include "client-stub/c_api/smooth_pose.hpp"
#include "client-stub/library/client.hpp"

namespace tallyho::c_api {

/// A client that is driven by a game's frames, at whatever rate they come.
class FrameClient {
 public:
  struct ShownEvent {
    Event event;
    std::optional<Angle> facing;
  };

  /// `client` has only just connected, at time 0.
  explicit FrameClient(std::unique_ptr<client::Client> client) : client_(std::move(client)) {}

  /// `now` is finite, on a clock that may start anywhere. No `input` releases everything.
  void update(Seconds now, std::optional<Input> input);

  client::Client& client() { return *client_; }
  const client::Client& client() const { return *client_; }
  bool playing() const { return local_.has_value() && client_->playing(); }

  // As of the last update. The pose is there only while `playing`.
  SmoothPose::Point pose() const { return local_->pose.shown(); }
  const std::vector<Entity>& others() const { return others_; }
  const std::vector<ShownEvent>& events() const { return events_; }
  const std::vector<const Standing*>& standings() const { return standings_; }

 private:
  /// Starts afresh with each level.
  struct LocalPlayer {
    SmoothPose pose;
    ButtonLatch buttons;
  };

  void follow_server();
  void predict_tick();
  void list_others();
  SmoothPose::Point predicted_point() const;
  void announce(EventType type, int value, std::optional<Angle> facing);

  std::unique_ptr<client::Client> client_;
  std::optional<Seconds> last_frame_;
  Seconds clock_ = 0;
  Input input_;
  std::optional<LocalPlayer> local_;
  std::vector<Entity> others_;
  std::vector<ShownEvent> events_;
  std::vector<const Standing*> standings_;
};

}  // namespace tallyho::c_api
