// Runs a recording through this build's rules, a tick at a time.
#pragma once

#include <optional>

#include "server/game/match.hpp"
#include "server/record/reader.hpp"

namespace tallyho::record {

struct VerifyResult {
  Timestamp reached;     ///< the last tick that was run
  Tick ticks = 0;        ///< how many were
  bool differs = false;  ///< then `reached` is the first tick whose state does
  bool cut_off = false;
};

/// Takes any bytes: the constructor and `step` throw InputError with the cause when they are
/// damaged or over a limit.
class Replay {
 public:
  /// Slow: it bakes the recording's level. `file` must outlive the replay.
  explicit Replay(ByteView file);

  /// Runs the next tick and the commands before it, whose events are then the match's. False when
  /// there is none, or when it does not leave the state that was recorded.
  bool step();

  /// Goes back to before the first tick, with a new match. It is quick, as the level is kept.
  void restart();

  const Start& start() const { return reader_->start(); }
  const game::Match& match() const { return *match_; }
  /// How many have been run.
  Tick ticks() const { return match_->tick() - start().tick; }
  /// Once `step` has returned false.
  VerifyResult result() const;

 private:
  ByteView file_;
  std::optional<Reader> reader_;
  game::MatchSettings settings_;
  std::shared_ptr<const game::Arena> arena_;
  std::optional<game::Match> match_;
  bool is_first_command_ = true;
  bool differs_ = false;
};

}  // namespace tallyho::record
