// Records a match as it is played.
#pragma once

#include "server/game/match.hpp"
#include "server/record/format/record_codec.hpp"
#include "server/record/writer.hpp"

namespace tallyho::record {

/// Who is behind a player.
struct Client {
  std::string_view account;
  int round_trip_ms = 0;
};

/// What a recording needs that the match does not know.
struct RecorderCallbacks {
  std::function<UtcMs()> clock;
  std::function<Client(Slot)> client_of;
  Notify inform;
  Notify warn;
};

/// Records every command to a match, one file for each arena, for as long as it lives. The caller's
/// thread only encodes: it never waits for the disk.
class Recorder {
 public:
  /// The match must be new, and outlive the recorder. All of `table` is stored but for secrets,
  /// and it must describe the match's settings. Throws EnvironmentError when the path is unusable.
  Recorder(const RecordSettings& settings, const SettingTable& table, game::Match& match,
           RecorderCallbacks callbacks);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  /// Adds a line about what an admin did. Call it from the thread that runs the match.
  void note(std::string_view text);

 private:
  void on_command(const game::MatchCommand& command);
  void begin_file();
  void end_file();
  void add_command(const game::MatchCommand& command);
  void add_arrival(const game::Player& player);
  void add_step(std::span<const game::UserCommand> commands);
  void add_interventions();
  void add_views();
  void add_anchor();
  bool has_drifted() const;
  void add(const Record& record);
  void end_block();
  void hand_over();
  void give_up(std::string_view cause);

  game::Match& match_;
  RecorderCallbacks callbacks_;
  Writer writer_;
  Start start_;
  bool recording_ = false;  ///< false from a gap in a file until the next one
  Block block_;
  Tick block_due_ = 0;
  Anchor anchor_;                                         ///< the latest
  std::array<std::uint16_t, max_slots> interventions_{};  ///< each player's count, as last seen

  // Kept only for their memory.
  Record step_ = TickRecord{};
  RecordEncoder encoder_;
};

}  // namespace tallyho::record
