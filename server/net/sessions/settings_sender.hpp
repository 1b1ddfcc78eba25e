// Gives clients the match's settings: all of them in the welcome, and then each change.
#pragma once

#include <map>

#include "server/net/sessions/session.hpp"

namespace tallyho::net {

/// A client predicts ahead of the server, so no tick could be named at which both change. The
/// client changes at the next input that it makes, each input says which settings it has, and the
/// match steps it with those.
class SettingsSender {
 public:
  SettingsSender(const game::MatchView& match, int interpolation_ms);

  void welcome(Session& session, const std::string& server_name) const;

  /// After the match's settings may have changed.
  void send_changes(const Sessions& sessions, Seconds now);

  /// The match keeps only the settings from before its last change, so the next must wait for this.
  static bool have_all_switched(const Sessions& sessions, Seconds now);

  /// Whether an input is to be stepped with the settings from before the last change. When its
  /// client has neither those nor the present ones, it is excused its misprediction.
  static bool has_earlier_settings(Session& session, protocol::SettingsRevision revision,
                                   Seconds now);

 private:
  void make_welcomes();

  const game::MatchView& match_;
  int interpolation_ms_;
  std::map<int, protocol::Welcome> welcomes_;  ///< by the newest simulation that a client can run
};

/// Moves the intervention counter of a client that cannot predict as the server steps.
void excuse_older_client(Session& session);

}  // namespace tallyho::net
