// A recording and its viewers: what they ask for, and what they are told.
#pragma once

#include "server/net/net_server.hpp"
#include "server/playback/controls.hpp"
#include "server/playback/spectated_match.hpp"

namespace tallyho::playback {

/// Of the game message that says where the playback is.
constexpr std::uint16_t status_message_kind = 65535;

/// Takes the place of a match behind a NetServer. All viewers share one playhead, and nothing that
/// they send reaches the recorded match.
class Playback {
 public:
  /// As Playhead's. Also throws InputError when the recording leaves no slot for a viewer.
  explicit Playback(ByteView file);

  /// What the NetServer is to send, and the first slot that it may give to a client.
  const game::MatchView& view() const { return view_; }
  Slot first_viewer_slot() const { return static_cast<Slot>(playhead_.contents().slots_in_use); }

  /// Once a tick, between `net`'s `receive` and `replicate`. It empties `commands`, which is
  /// `net`'s queue. The recording is run until `deadline` at most, and only while it has viewers.
  void simulate(game::CommandQueue& commands, net::NetServer& net, Nanoseconds deadline);

  const Playhead& playhead() const { return playhead_; }
  /// With the events of the last tick.
  const game::Match& viewers() const { return viewers_; }

 private:
  void take(game::MatchCommand& command, net::NetServer& net);
  void obey(Slot viewer, std::string_view line, net::NetServer& net);
  /// Returns what it did, in words.
  std::string apply(const Control& control);
  void greet(Slot viewer, net::NetServer& net) const;
  void tell_all(std::string_view text, net::NetServer& net) const;
  void send_status(net::NetServer& net);

  Playhead playhead_;
  game::Match viewers_;
  SpectatedMatch view_;
  RateLimit announcements_;
  Tick status_due_ = 0;
};

}  // namespace tallyho::playback
