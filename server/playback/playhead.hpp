// The moment of a recording that is being shown, and how it moves.
#pragma once

#include <array>

#include "server/record/replay.hpp"
#include "shared/util/io/clock.hpp"

namespace tallyho::playback {

/// What running a recording through once has shown.
struct Contents {
  record::VerifyResult verified;
  Tick ticks = 0;        ///< that can be played, which is up to any that differs
  Tick idle_ticks = 0;   ///< at the start, before anybody is there
  int slots_in_use = 0;  ///< no player has a slot from this one on
};

/// The recorded match at one moment. It stays as it is while a seek is under way.
struct Frame {
  Phase phase = Phase::warm_up;
  std::optional<Tick> ticks_left;  ///< of the phase
  std::array<int, count_of<Team>> team_scores{};
  std::vector<game::Player> players;
  std::vector<Entity> entities;
  std::vector<game::HudEntry> hud;
  Tick level_tick = 0;
  std::optional<Movers> movers;
  std::vector<PlacedMover> placed_movers;
  Events events;  ///< since the frame before; a seek has none
};

/// Plays a recording at any speed, by running it through the rules. A match cannot be copied or run
/// backwards, so a seek back starts it again.
class Playhead {
 public:
  /// Slow: it verifies the whole recording, so that nothing can fail later. Throws InputError when
  /// that is damaged, or has no tick to play. `file` must outlive the playhead.
  explicit Playhead(ByteView file);

  /// From the end, it plays from the start again.
  void play();
  void pause();
  void set_speed(double speed);
  /// To the nearest moment that there is.
  void seek(Seconds seconds);

  /// Moves on by one tick of real time, unless it is paused or seeking. It pauses at the end.
  void advance();
  /// Once a tick: runs the match towards the playhead, and makes the frame if it gets there. It
  /// stops at `deadline`, though never before one step. A seek then goes on in the next call, and
  /// play that the machine cannot keep up with is slowed.
  void catch_up(Nanoseconds deadline);

  /// During a seek, where it is going.
  Seconds seconds() const { return position_ / tick_rate(); }
  Seconds length() const { return static_cast<Seconds>(contents_.ticks) / tick_rate(); }
  double speed() const { return speed_; }
  bool paused() const { return paused_; }
  bool at_end() const { return position_ >= static_cast<double>(contents_.ticks); }
  int tick_rate() const { return replay_.match().settings().sim.tick_rate; }

  const Frame& frame() const { return frame_; }
  const Contents& contents() const { return contents_; }
  const record::Replay& replay() const { return replay_; }

 private:
  void step(bool is_last);
  void make_frame();

  record::Replay replay_;
  Contents contents_;
  double position_ = 0;  ///< in ticks; the match is run to the next whole one
  double speed_ = 1;
  bool paused_ = false;
  bool seeking_ = true;
  std::uint8_t extra_warps_ = 0;
  std::vector<Entity> earlier_entities_;  ///< of the tick before the match's
  Frame frame_;
};

}  // namespace tallyho::playback
