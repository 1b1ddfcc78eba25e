#pragma once

#include "server/app/journal.hpp"
#include "server/app/rotation.hpp"
#include "server/app/stored_accounts.hpp"

namespace tallyho::app {

/// All the parts of a served match, wired together. The caller supplies the time.
class Server {
 public:
  /// Throws InputError or EnvironmentError when any part cannot start.
  Server(const Config& config, const Log& log, Tick first_tick = 0);

  void tick(Seconds now);

  /// Says goodbye to everybody. Go on ticking until `stopped`, for as long as that is worth.
  void begin_stop();
  bool stopped() const { return net_.listener().idle(); }

  game::Match& match() { return match_; }
  net::NetServer& net() { return net_; }
  Rotation& rotation() { return rotation_; }
  store::ProfileService& profiles() { return profiles_; }

 private:
  void publish(Seconds now);
  void rotate();
  void announce_start() const;
  void announce_map() const;

  const Config& config_;
  const Log& log_;
  Rotation rotation_;
  crypto::KeyPair key_;
  store::ProfileService profiles_;
  StoredAccounts accounts_;
  game::Match match_;
  net::NetServer net_;
  Journal journal_;
};

}  // namespace tallyho::app
