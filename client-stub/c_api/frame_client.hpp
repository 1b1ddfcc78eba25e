// What stands behind a C API handle: a client, and what it shows in one frame.
#pragma once

#include "client-stub/c_api/button_latch.hpp"
#include "client-stub/c_api/shown_movers.hpp"
#include "client-stub/c_api/smooth_pose.hpp"
#include "client-stub/library/client.hpp"
#include "client-stub/library/level_mesh.hpp"

namespace tallyho::c_api {

/// A client that is driven by a game's frames, at whatever rate they come.
class FrameClient {
 public:
  struct ShownEvent {
    Event event;
    std::optional<Angle> facing;
  };

  struct ShownEntity : Entity {
    Vec3 velocity;
  };

  /// `client` has only just connected, at time 0.
  explicit FrameClient(std::unique_ptr<client::Client> client) : client_(std::move(client)) {}

  /// `now` is finite, on a clock that may start anywhere. No `input` releases everything.
  void update(Seconds now, std::optional<Input> input);

  client::Client& client() { return *client_; }
  const client::Client& client() const { return *client_; }
  bool playing() const { return local_.has_value() && client_->playing(); }

  // Only while `playing`.
  /// As the scoreboard has it.
  Team own_team() const;
  Vec3 feet() const { return local_->pose.shown().feet; }
  Vec3 eye() const { return local_->eye; }
  const ShownMovers& movers() const { return local_->movers; }
  /// Whether the player is a spectator who may follow that one.
  bool can_follow(EntityId player) const;
  /// Null unless it follows a player who is in the world.
  const ShownEntity* followed() const;

  // As of the last update.
  const Input& input() const { return input_; }
  const std::vector<ShownEntity>& others() const { return others_; }
  const std::vector<ShownEvent>& events() const { return events_; }
  const std::vector<const Standing*>& standings() const { return standings_; }

  /// Of the level that is loaded, which there must be. It is made on first use. Null when the level
  /// is over the limits.
  const client::LevelMesh* mesh();

 private:
  /// Starts afresh with each level.
  struct LocalPlayer {
    SmoothPose pose;
    ButtonLatch buttons;
    // As the last update showed them.
    Vec3 eye;
    double view_time = 0;
    ShownMovers movers;
  };

  void play(Seconds elapsed);
  void take_corrections();
  void predict_tick(const client::Sight& sight);
  void show_others();
  void show_eye();
  SmoothPose::Point predicted_point() const;
  void announce(EventType type, int value, std::optional<Angle> facing);

  std::unique_ptr<client::Client> client_;
  std::optional<Seconds> last_frame_;
  Seconds clock_ = 0;
  Input input_;
  std::optional<LocalPlayer> local_;
  std::vector<ShownEntity> others_;
  std::vector<ShownEvent> events_;
  std::vector<const Standing*> standings_;

  std::weak_ptr<const client::Level> meshed_level_;
  std::optional<client::LevelMesh> mesh_;

  Events step_events_;  ///< kept only for its memory
};

}  // namespace tallyho::c_api
