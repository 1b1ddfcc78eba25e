// A server's life in an Agones fleet: ready, allocated, one match, and shut down.
#pragma once

#include "server/ops/agones.hpp"
#include "server/runtime/server.hpp"

namespace tallyho::runtime {

/// From the labels and annotations `tallyho/map`, `tallyho/mode` and `tallyho/KEY`. A map may be
/// named as the rotation has it.
SettingList settings_from(const ops::GameServer& game_server, const Config& config);

class AgonesLifecycle {
 public:
  /// Call it before the first tick. The server must run no tick once this has gone.
  AgonesLifecycle(std::uint16_t port, Server& server, const Log& log);

  /// After each tick. False once the server is to stop.
  bool update(Seconds now);

  /// Whether that was for an allocation that it could not serve.
  bool has_failed() const { return has_failed_; }

 private:
  void on_change(const ops::GameServer& game_server, Seconds now);
  void on_allocated(const ops::GameServer& game_server);
  bool is_abandoned(Seconds now);

  Server& server_;
  const Log& log_;
  std::optional<Seconds> occupied_at_;  ///< when it was last allocated, or had anybody
  std::string allocation_;              ///< Agones's stamp of the latest
  std::optional<Seconds> finished_at_;
  bool has_told_of_wait_ = false;
  bool has_failed_ = false;
  ops::Agones agones_;
};

}  // namespace tallyho::runtime
