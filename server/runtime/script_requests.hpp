// Carries out what a match's scripts ask of the server.
#pragma once

#include "server/runtime/admin.hpp"
#include "server/runtime/log.hpp"

namespace tallyho::runtime {

class ScriptRequests {
 public:
  ScriptRequests(const game::Match& match, net::NetServer& net, Admin& admin, const Log& log)
      : match_(match), net_(net), admin_(admin), log_(log) {}

  /// After each step. Lines are logged at once, and the rest wait for `carry_out`.
  void take();
  /// Before a tick's `receive`.
  void carry_out();

 private:
  bool is_connected(game::PlayerRef player) const;
  void apply(const game::request::Log& line);
  void apply(const game::request::Send& send);
  void apply(const game::request::Kick& kick);
  void apply(const game::request::ChangeMap& change);
  void order(const ops::AdminCommand& command);

  const game::Match& match_;
  net::NetServer& net_;
  Admin& admin_;
  const Log& log_;
  std::vector<game::Request> waiting_;
};

}  // namespace tallyho::runtime
