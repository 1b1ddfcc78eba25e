// What each admin command does.
#pragma once

#include "server/game/match.hpp"
#include "server/net/net_server.hpp"
#include "server/ops/monitor.hpp"
#include "server/runtime/reconfigurer.hpp"
#include "server/runtime/rotation.hpp"
#include "server/store/profile_service.hpp"

namespace tallyho::runtime {

/// Carries out an admin's commands, before a tick's step. What changes the match is queued.
class Admin {
 public:
  /// Hears one line for each command that changed something.
  using AuditCallback = std::function<void(std::string_view, const LogFields&)>;
  using Answer = std::function<void(ops::AdminResult)>;

  struct Parts {
    const game::Match& match;
    game::CommandQueue& commands;
    net::NetServer& net;
    Rotation& rotation;
    Reconfigurer& reconfigurer;
    store::ProfileService& profiles;
    const ops::Monitor& monitor;
  };

  Admin(const Parts& parts, AuditCallback audit) : parts_(parts), audit_(std::move(audit)) {}

  /// `answer` is called once: at once, or in a later tick for a command that reads files.
  void execute(const ops::AdminCommand& command, Answer answer,
               const std::string& sender = "Admin");
  /// Once a tick.
  void update();

  bool draining() const { return draining_; }

 private:
  /// Whom a ban or a mute is for.
  struct Subject {
    std::string target;
    std::string name;
    std::string label;  ///< for a message
  };

  /// Audits a success, and answers.
  using Finish = std::function<void(const ops::AdminResult&)>;

  void start(const ops::AdminCommand& command, const Finish& finish);
  void audit(const ops::AdminCommand& command, const std::string& sender,
             const ops::AdminResult& result) const;

  // Each returns what it did, in words, or throws.
  std::string act(const ops::AdminCommand& command);
  std::string kick(const ops::AdminCommand& command);
  std::string ban(const ops::AdminCommand& command, store::BanKind kind);
  std::string unban(const std::string& target);
  std::string unmute(const std::string& player);
  std::string drain();

  void change_map(const std::string& map, const Finish& finish);
  void change_settings(const ops::AdminCommand& command, const Finish& finish);

  Subject subject_of(const ops::AdminCommand& command) const;
  net::SessionInfo find(const std::string& player) const;
  [[noreturn]] void refuse_unconnected(const std::string& player) const;

  Parts parts_;
  AuditCallback audit_;
  bool draining_ = false;
  /// Answers a change of map whose bake outlasts an admin's patience.
  std::function<void()> answer_slow_map_;
  Tick slow_map_at_ = 0;
};

}  // namespace tallyho::runtime
