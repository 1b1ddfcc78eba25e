// The map rotation.
#pragma once

#include <future>
#include <limits>
#include <optional>

#include "server/bots/bot_manager.hpp"
#include "server/net/sessions/level_sender.hpp"
#include "server/runtime/playlist.hpp"

namespace tallyho::runtime {

/// A level, ready both to play and to send.
struct BakedLevel {
  std::string level;  ///< as the settings name it
  FileStamp stamp;
  float gltf_scale = 0;
  std::shared_ptr<const game::Arena> arena;
  net::SharedPackage package;
  net::SharedVisibility visibility;
  bots::SharedNavGraph bot_graph;  ///< null on a server without bots
};

/// An entry of a playlist, with its level baked for that playlist's settings.
struct LoadedMap : BakedLevel {
  SharedPlaylist playlist;
  std::size_t index = 0;

  const RotationEntry& entry() const { return playlist->entries[index]; }
  const game::Ruleset& ruleset() const { return playlist->rulesets.at(entry().mode); }
};

/// The size of the package that clients would be sent. Throws InputError when it is too large.
inline std::size_t download_bytes_of(const game::Arena& arena) {
  return net::package_level(arena)->bytes.size();
}

/// The order of the maps. It bakes the next on another thread while this one is played, so a change
/// neither holds up a tick nor stretches the scoreboard.
class Rotation {
 public:
  /// Hears that the map is ready, or else why it is not.
  using RequestCallback = std::function<void(const Result<>&)>;

  /// Bakes the first map. Throws InputError.
  Rotation(SharedPlaylist playlist, const Log& log);

  const LoadedMap& current() const { return current_; }

  /// For the maps after the current one.
  void set_playlist(SharedPlaylist playlist, Seconds now);
  const SharedPlaylist& playlist() const { return playlist_; }

  /// Starts on the map of the rotation that has this name, to be changed to as soon as it is ready.
  /// No other request may be under way.
  void request(std::string name, RequestCallback callback);
  bool has_request() const { return request_.has_value(); }

  /// Once a tick. `phase` is empty when no match is to follow this one. True when it has made
  /// another map the current one: one that was requested, or the next if `match_over`. A map that
  /// cannot be loaded is logged and skipped, and when none can the current one is played again.
  bool update(std::optional<Phase> phase, bool match_over, Seconds now);

  /// Once nothing else holds the map before the current one: frees it on another thread.
  void dispose_of_last();

 private:
  struct Request {
    std::string name;
    RequestCallback callback;
  };

  /// What a map is prepared for. Any change to it means another look at the files, which is quick
  /// when they and the settings are as they were.
  struct Purpose {
    SharedPlaylist playlist;
    std::uint64_t request = 0;  ///< its number; 0 for the rotation's next
    Phase phase = Phase::play;

    friend bool operator==(const Purpose&, const Purpose&) = default;
  };

  struct Prepared {
    std::optional<LoadedMap> map;
    std::vector<std::string> faults;
  };

  std::size_t next_index() const;
  void start(const Purpose& purpose);
  static Prepared prepare(const Purpose& purpose, std::size_t first, const LoadedMap& current,
                          const std::optional<LoadedMap>& spare);
  void collect();

  const Log& log_;
  SharedPlaylist playlist_;
  Seconds playlist_settles_at_ = std::numeric_limits<Seconds>::lowest();
  LoadedMap current_;
  LoadedMap retired_;
  std::optional<Request> request_;
  std::uint64_t requests_ = 0;
  std::optional<Purpose> purpose_;  ///< of `job_`, and then of `next_`
  Prepared next_;
  std::future<Prepared> job_;
  std::future<void> disposal_;
};

}  // namespace tallyho::runtime
