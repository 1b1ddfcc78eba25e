// What each admin command does.
#pragma once

#include "server/game/match.hpp"
#include "server/net/net_server.hpp"
#include "server/ops/admin_command.hpp"
#include "server/runtime/rotation.hpp"
#include "server/store/profile_service.hpp"

namespace tallyho::runtime {

/// Carries out an admin's commands, before a tick's step. What changes the match is queued.
class Admin {
 public:
  /// Hears one line for each command that changed something.
  using AuditCallback = std::function<void(std::string_view)>;

  Admin(const game::Match& match, game::CommandQueue& commands, net::NetServer& net,
        Rotation& rotation, store::ProfileService& profiles, AuditCallback audit);

  ops::AdminResult execute(const ops::AdminCommand& command, const std::string& sender = "Admin");

  bool draining() const { return draining_; }

 private:
  // Each returns what it did, in words, or throws.
  std::string act(const ops::AdminCommand& command);
  std::string kick(const ops::AdminCommand& command);
  std::string mute(const std::string& player, bool muted);
  std::string ban(const ops::AdminCommand& command);
  std::string unban(const std::string& target);
  std::string change_map(const std::string& map);
  std::string drain();

  net::SessionInfo find(const std::string& player) const;
  [[noreturn]] void refuse_unconnected(const std::string& player) const;

  const game::Match& match_;
  game::CommandQueue& commands_;
  net::NetServer& net_;
  Rotation& rotation_;
  store::ProfileService& profiles_;
  AuditCallback audit_;
  bool draining_ = false;
};

}  // namespace tallyho::runtime
