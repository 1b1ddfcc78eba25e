// A recorded match, under a clock that the test moves.
#pragma once

#include <map>

#include <gtest/gtest.h>

#include "server/record/recorder.hpp"
#include "shared/sim/math/random.hpp"
#include "tests/support/files.hpp"

namespace tallyho::record {

/// Ticks, at the default rate.
constexpr int second = 64;

/// 2026-03-14T21:03:55Z
constexpr UtcMs rig_epoch = 1773522235000;

/// A small walled yard with a pit, whose coops and animals are left to be placed.
std::shared_ptr<const game::Arena> yard_arena();

/// A recorded match whose players press buttons at random, on a clock that keeps step with it.
class RecordingRig {
 public:
  RecordingRig() { record.path = folder.file("match.rec"); }
  ~RecordingRig() { stop(); }

  test::TempFolder folder;
  RecordSettings record;
  game::MatchSettings settings;
  std::string password = "swordfish";
  int round_trip_ms = 40;
  UtcMs lost_ms = 0;  ///< by which the clock is ahead of the match

  /// Starts the match and the recorder, with the settings as they are.
  void start(const std::shared_ptr<const game::Arena>& arena = yard_arena());

  /// Waits for the files to be written.
  void stop() { recorder.reset(); }

  void join(Slot slot, const std::string& name);
  void leave(Slot slot);
  void run(int ticks);

  /// Those who take a step on each tick.
  std::map<Slot, game::UserCommand> commands;
  std::vector<Input> inputs_of_slot_0;

  std::string warnings();

  std::optional<game::Match> match;
  std::optional<Recorder> recorder;

 private:
  Random random_{5};
  std::map<Slot, std::string> accounts_;
  std::mutex mutex_;
  std::string warnings_;
};

/// Four players for three seconds.
Bytes short_recording();

Bytes bytes_of_file(const std::string& path);

/// The file with `change` applied to each record, and its blocks sealed anew.
Bytes rewritten(ByteView file, const std::function<void(Record&)>& change);

}  // namespace tallyho::record
