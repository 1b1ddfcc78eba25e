// Plans changes to a running server's config, one at a time and off the tick.
#pragma once

#include <deque>
#include <future>

#include "server/runtime/config_change.hpp"

namespace tallyho::runtime {

/// Reads the config afresh. It runs on another thread, and throws InputError.
using ConfigLoader = std::function<Config()>;

class Reconfigurer {
 public:
  enum class Kind : std::uint8_t {
    reload,  ///< which undoes each `set`
    set,
    pin,  ///< a `set` that reloads keep
  };

  /// Hears the change once it has been made, or else why nothing has changed.
  using Callback = std::function<void(const Result<ConfigChange>&)>;
  using Apply = std::function<void(const ConfigChange&)>;

  static constexpr std::size_t max_waiting = 64;

  explicit Reconfigurer(ConfigLoader load) : load_(std::move(load)) {}

  /// Throws EnvironmentError when too many are waiting.
  void submit(Kind kind, SettingList values, Callback callback);

  /// Once a tick. A change that has been planned goes to `apply`, though one to the match's
  /// settings waits for `match_can_change`.
  void update(const Config& running, const SharedPlaylist& upcoming, bool match_can_change,
              const Apply& apply);

 private:
  struct Request {
    Kind kind = Kind::reload;
    SettingList values;
    Callback callback;
  };

  void start(const Config& running, const SharedPlaylist& upcoming);

  ConfigLoader load_;
  SettingList pinned_;
  std::deque<Request> requests_;  ///< the first is the one in hand
  std::optional<Result<ConfigChange>> planned_;
  std::future<Result<ConfigChange>> job_;
};

}  // namespace tallyho::runtime
