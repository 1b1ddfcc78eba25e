// The server of a recording, and its tick.
#pragma once

#include "server/playback/playback.hpp"
#include "server/runtime/authenticator.hpp"
#include "server/runtime/event_log.hpp"
#include "server/runtime/tick_loop.hpp"

namespace tallyho::runtime {

/// A playback behind the same network, log and monitor as a match. It has no store and no recorder,
/// and of the config it heeds only what is about those three and about who may join.
class PlaybackServer final : public TickedServer {
 public:
  /// Throws InputError or EnvironmentError when any part cannot start.
  PlaybackServer(const Config& config, const Log& log, playback::Playback& playback);

  /// Logs what the recording holds, any fault in it, and that viewers may connect.
  void announce_start() const;

  void tick(Seconds now) override;
  void begin_stop() override;

  const net::NetServer& net() const override { return net_; }
  protocol::UpgradeQueue& upgrades() { return net_.upgrades(); }
  ops::Monitor& monitor() override { return monitor_; }

 private:
  /// Viewers bring nothing and earn nothing.
  class ViewerAccounts : public net::Accounts {
   public:
    explicit ViewerAccounts(const AuthSettings& settings) : authenticator_(settings) {}

    std::variant<std::string, protocol::Goodbye> identify(const protocol::Hello& hello,
                                                          const crypto::PublicKey& key,
                                                          Address /*from*/,
                                                          const std::string* account) override {
      return authenticator_.identify(hello, key, account);
    }
    bool needs_password() const override { return authenticator_.needs_password(); }
    void open(Slot /*slot*/, const std::string& /*account*/, const std::string& /*name*/) override {
    }
    void close(Slot /*slot*/) override {}
    std::optional<game::Progress> progress(Slot /*slot*/) const override {
      return game::Progress{};
    }

   private:
    Authenticator authenticator_;
  };

  void publish(Seconds now);

  const Log& log_;
  playback::Playback& playback_;
  crypto::KeyPair key_;
  ViewerAccounts accounts_;
  game::CommandQueue commands_;
  net::NetServer net_;
  EventLog event_log_;
  ops::Monitor monitor_;
  bool stopping_ = false;
};

}  // namespace tallyho::runtime
