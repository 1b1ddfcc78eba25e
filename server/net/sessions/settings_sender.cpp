#include "server/net/sessions/settings_sender.hpp"

#include <algorithm>

namespace tallyho::net {

SettingsSender::SettingsSender(const game::MatchView& match, int interpolation_ms)
    : match_(match), interpolation_ms_(interpolation_ms) {
  make_welcomes();
}

/// Only the match's settings: those of the host and its secrets are in other tables. A client
/// refuses a predicted setting that its own simulation lacks.
void SettingsSender::make_welcomes() {
  for (int newest = oldest_simulation_version; newest <= simulation_version; ++newest) {
    game::MatchSettings settings = match_.settings();
    settings.sim.version = std::min(settings.sim.version, newest);
    SettingList predicted = values_of(settings.sim);
    SettingList rules = changes_between(predicted, values_of(settings));
    welcomes_[newest] = {.settings = std::move(predicted),
                         .interpolation_ms = interpolation_ms_,
                         .rules = std::move(rules),
                         .simulation_version = settings.sim.version};
  }
}

void SettingsSender::welcome(Session& session, const std::string& server_name) const {
  protocol::Welcome welcome = welcomes_.at(session.newest_simulation());
  welcome.slot = session.slot;
  welcome.server_name = server_name;
  welcome.packed = session.capabilities.takes_packed();
  if (!session.capabilities.has(protocol::Capability::details)) welcome.rules.clear();
  if (!welcome.packed) session.settings.fixed = std::make_shared<SettingList>(welcome.settings);
  session.send(welcome);
}

void SettingsSender::send_changes(const Sessions& sessions, Seconds now) {
  const protocol::Welcome before = welcomes_.at(simulation_version);
  make_welcomes();
  const protocol::Welcome& after = welcomes_.at(simulation_version);
  const protocol::SettingsChange change{changes_between(before.settings, after.settings),
                                        changes_between(before.rules, after.rules)};
  if (change.settings.empty() && change.rules.empty()) return;
  const Bytes message = protocol::encode_server_message(change);

  for (const auto& session : sessions) {
    if (!session) continue;
    KnownSettings& known = session->settings;
    if (known.fixed) {
      const bool differs = *known.fixed != welcomes_.at(session->newest_simulation()).settings;
      if (!std::exchange(known.is_outdated, differs) && differs)
        session->tell("The server's settings have changed. Join again for smooth movement.");
      continue;
    }
    session->link.send(protocol::Channel::control, message);
    // The settings from before any earlier change have gone.
    known.switch_deadline.reset();
    if (change.settings.empty()) continue;
    known.revision = protocol::revision_after(known.revision);
    known.switch_deadline = now + limits::settings_switch_time;
  }
}

bool SettingsSender::have_all_switched(const Sessions& sessions, Seconds now) {
  return std::ranges::none_of(sessions, [now](const auto& session) {
    return session && session->stream && session->settings.switch_deadline > now;
  });
}

bool SettingsSender::has_earlier_settings(Session& session, protocol::SettingsRevision revision,
                                          Seconds now) {
  KnownSettings& known = session.settings;
  if (revision == known.revision && !known.is_outdated) {
    known.switch_deadline.reset();
    return false;
  }
  // Only once and briefly, or a client could keep whichever settings suit it.
  if (known.switch_deadline > now && protocol::revision_after(revision) == known.revision)
    return true;
  excuse_older_client(session);
  return false;
}

void excuse_older_client(Session& session) {
  // A released client would count a cause that it does not know as a respawn.
  session.stream->interventions.add(session.capabilities.has(protocol::Capability::open_enums)
                                        ? Intervention::older_simulation
                                        : Intervention::knockback);
}

}  // namespace tallyho::net
