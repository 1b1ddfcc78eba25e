// A client's prediction and interpolation on one level.
#pragma once

#include "client-stub/library/aim.hpp"
#include "client-stub/library/entity_tracks.hpp"
#include "client-stub/library/input_clock.hpp"
#include "client-stub/library/level_clock.hpp"
#include "client-stub/library/predictor.hpp"
#include "client-stub/library/view_clock.hpp"

namespace tallyho::client {

/// What a client needs of the server's welcome to play on any level.
struct PlayRules {
  Slot slot = 0;
  int interpolation_ms = 0;
  SimSettings sim;
  protocol::SettingsRevision revision = 0;  ///< of `sim`
  ShotRules shots;
  float level_gravity = 0;  ///< that trajectories fall by
};

/// One predicted tick.
struct Advance : StepResult {
  std::optional<CrosshairHit> shot;  ///< of a hitscan weapon in hand, if it fired with a sight
};

/// A client's play on one level, from its first snapshot: the player ahead of the server, and
/// everything else behind it. It knows no socket.
class ClientWorld {
 public:
  /// The references must outlive this object.
  ClientWorld(const protocol::Snapshot& first, const PlayRules& rules, const World& world,
              PredictionStats& stats, Seconds now);

  /// Call it before the snapshots that have arrived by `now`, and `settle` after them.
  void run_to(Seconds now);
  /// 1 for the next in order. Under 1, a later snapshot has overtaken it: do not `apply` it.
  int snapshots_until(const protocol::Snapshot& snapshot) const;
  std::optional<Comparison> apply(const protocol::Snapshot& snapshot);
  void settle();
  /// Just before the rules' settings change.
  void keep_settings() { predictor_.keep_settings(); }

  bool wants_input() const { return input_clock_.due() && predictor_.has_room(); }
  /// Weapons point as `sight` has it, or else along the input's view.
  Advance advance(const Input& input, const std::optional<Sight>& sight);
  /// `unsent` of the inputs have been in no packet yet.
  void fill(protocol::InputPacket& packet, std::size_t unsent) const;

  const Predictor& predictor() const { return predictor_; }
  const InputClock& input_clock() const { return input_clock_; }
  const EntityTracks& tracks() const { return tracks_; }

  /// Empty from a server of the first release.
  const std::optional<protocol::OwnStatus>& own_status() const { return own_status_; }

  /// Where the mode wants the player to go.
  std::optional<Vec3> goal() const { return own_status_ ? own_status_->goal : std::nullopt; }

  /// The server's tick in the newest snapshot.
  Tick tick() const { return tick_; }
  /// The moment, in ticks, to show other entities at: `track.at(view_time())`.
  double view_time() const { return view_clock_.view_time(now_); }
  /// Writes over `seen` with the movers as the player sees them, when others are shown at
  /// `shown_time` and the player `behind` ticks behind its newest input.
  void see_movers(double shown_time, double behind, SeenMovers& seen) const;

 private:
  const PlayRules& rules_;
  protocol::Epoch epoch_;
  Seconds now_;
  Tick tick_;
  Tick settled_tick_;
  protocol::SnapshotAcks acks_;
  std::optional<protocol::OwnStatus> own_status_;
  LevelClock level_clock_;
  Predictor predictor_;
  InputClock input_clock_;
  ViewClock view_clock_;
  EntityTracks tracks_;
  SeenMovers aimed_movers_;  ///< kept only for its memory
};

}  // namespace tallyho::client
