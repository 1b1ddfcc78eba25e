#include "server/runtime/admin.hpp"

#include <fmt/format.h>

#include "shared/util/error.hpp"

namespace tallyho::runtime {
namespace {

struct CommandRefused : std::runtime_error {
  CommandRefused(http::Status code, const std::string& cause)
      : runtime_error(cause), status(code) {}
  http::Status status;
};

std::string label_of(const net::SessionInfo& session) {
  return fmt::format("{} {}", session.slot, in_quotes(session.name));
}

std::string because(const std::string& reason) {
  return reason.empty() ? "" : ": " + in_quotes(reason);
}

}  // namespace

Admin::Admin(const game::Match& match, game::CommandQueue& commands, net::NetServer& net,
             Rotation& rotation, store::ProfileService& profiles, AuditCallback audit)
    : match_(match),
      commands_(commands),
      net_(net),
      rotation_(rotation),
      profiles_(profiles),
      audit_(std::move(audit)) {}

ops::AdminResult Admin::execute(const ops::AdminCommand& command, const std::string& sender) {
  if (command.action == ops::AdminAction::bans) return {.bans = profiles_.bans()};
  try {
    std::string description = act(command);
    audit_(sender + ": " + description);
    return {http::ok, std::move(description)};
  } catch (const CommandRefused& refusal) {
    return {refusal.status, refusal.what()};
  } catch (const InputError& error) {
    return {http::bad_request, error.what()};
  } catch (const EnvironmentError& error) {
    return {http::unavailable, error.what()};
  }
}

std::string Admin::act(const ops::AdminCommand& command) {
  switch (command.action) {
    case ops::AdminAction::say:
      commands_.emplace_back(game::command::Say{no_entity, command.text});
      return "said " + in_quotes(command.text);
    case ops::AdminAction::kick: return kick(command);
    case ops::AdminAction::mute: return mute(command.player, true);
    case ops::AdminAction::unmute: return mute(command.player, false);
    case ops::AdminAction::ban: return ban(command);
    case ops::AdminAction::unban: return unban(command.target);
    case ops::AdminAction::map: return change_map(command.map);
    case ops::AdminAction::drain: return drain();
    case ops::AdminAction::bans: break;
  }
  return "";
}

std::string Admin::kick(const ops::AdminCommand& command) {
  const net::SessionInfo session = find(command.player);
  std::string description = "kicked " + label_of(session) + because(command.reason);
  net_.disconnect(session.slot, {protocol::Reason::kicked, command.reason});
  return description;
}

std::string Admin::mute(const std::string& player, bool muted) {
  const net::SessionInfo session = find(player);
  net_.set_muted(session.slot, muted);
  return (muted ? "muted " : "unmuted ") + label_of(session);
}

/// Those whom it covers are expelled next, as they are by another server's ban.
std::string Admin::ban(const ops::AdminCommand& command) {
  store::Ban ban{
      command.player.empty() ? command.target : std::string(find(command.player).account),
      command.reason};
  if (command.minutes > 0)
    ban.expires_at = store::unix_now() + store::UnixTime{command.minutes} * 60;
  return fmt::format("banned {} for {}{}", in_quotes(profiles_.ban(ban).target),
                     command.minutes > 0 ? fmt::format("{} minutes", command.minutes) : "good",
                     because(command.reason));
}

std::string Admin::unban(const std::string& target) {
  if (!profiles_.unban(target))
    throw CommandRefused(http::not_found, "no ban on " + in_quotes(target));
  return "unbanned " + in_quotes(target);
}

std::string Admin::change_map(const std::string& map) {
  const std::vector<std::string> names = rotation_.names();
  if (std::ranges::count(names, map) == 0) {
    throw CommandRefused(http::not_found, fmt::format("no map {}: the rotation is {}", quote(map),
                                                      fmt::join(names, ", ")));
  }
  if (draining_) throw CommandRefused(http::conflict, "the server is draining");
  if (!rotation_.request(map)) throw CommandRefused(http::conflict, "another map is on its way");
  return "changing the map to " + in_quotes(map);
}

std::string Admin::drain() {
  draining_ = true;
  net_.refuse_joins({protocol::Reason::restarting, "the server is closing after this match"});
  return "draining";
}

/// A number is a slot, and an account goes before a name, so no name can stand in for either.
net::SessionInfo Admin::find(const std::string& player) const {
  const std::optional<std::int64_t> slot = parse_integer(player);
  std::optional<net::SessionInfo> exact;
  std::vector<net::SessionInfo> named;
  net_.for_each_session([&](const net::SessionInfo& session) {
    if (slot == session.slot || session.account == player) exact = session;
    if (!slot && session.name == player) named.push_back(session);
  });
  if (exact) return *exact;
  if (named.empty()) refuse_unconnected(player);
  if (named.size() > 1) {
    throw CommandRefused(http::conflict, fmt::format("{} players are called {}: give a slot",
                                                     named.size(), in_quotes(player)));
  }
  return named.front();
}

void Admin::refuse_unconnected(const std::string& player) const {
  const std::optional<std::int64_t> slot = parse_integer(player);
  for (const game::Player& other : match_.players()) {
    if (!other.is_bot() || (slot != other.slot() && other.standing.name != player)) continue;
    throw CommandRefused(
        http::conflict,
        fmt::format("{} {} is one of the server's own bots: bots.fill sets how many there are",
                    other.slot(), in_quotes(other.standing.name)));
  }
  throw CommandRefused(http::not_found, "no player " + in_quotes(player));
}

}  // namespace tallyho::runtime
