#pragma once

#include "server/net/net_server.hpp"
#include "server/ops/admin_command.hpp"
#include "server/runtime/rotation.hpp"
#include "server/store/profile_service.hpp"

namespace tallyho::app {

/// Carries out an admin's orders, between ticks.
class Admin {
 public:
  /// Hears one line for each order that changed something.
  using Witness = std::function<void(std::string_view)>;

  Admin(game::Match& match, net::NetServer& net, Rotation& rotation,
        store::ProfileService& profiles, Witness witness);

  ops::Outcome carry_out(const ops::Order& order);

  bool draining() const { return draining_; }

 private:
  // Each returns what it did, in words, or throws.
  std::string act(const ops::Order& order);
  std::string kick(const ops::Order& order);
  std::string mute(const std::string& player, bool muted);
  std::string ban(const ops::Order& order);
  std::string unban(const std::string& target);
  std::string change_map(const std::string& map);
  std::string drain();

  net::Session& find(const std::string& player) const;

  game::Match& match_;
  net::NetServer& net_;
  Rotation& rotation_;
  store::ProfileService& profiles_;
  Witness witness_;
  bool draining_ = false;
};

}  // namespace tallyho::app
