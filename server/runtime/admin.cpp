#include "server/runtime/admin.hpp"

#include <fmt/core.h>

#include "shared/util/error.hpp"

namespace tallyho::app {
namespace {

struct OrderRefused : std::runtime_error {
  OrderRefused(http::Status code, const std::string& cause) : runtime_error(cause), status(code) {}
  http::Status status;
};

std::string label_of(const net::Session& session) {
  return fmt::format("{} {}", session.slot, in_quotes(session.newcomer.name));
}

std::string because(const std::string& reason) {
  return reason.empty() ? "" : ": " + in_quotes(reason);
}

}  // namespace

Admin::Admin(game::Match& match, net::NetServer& net, Rotation& rotation,
             store::ProfileService& profiles, Witness witness)
    : match_(match),
      net_(net),
      rotation_(rotation),
      profiles_(profiles),
      witness_(std::move(witness)) {}

ops::Outcome Admin::carry_out(const ops::Order& order) {
  if (order.action == ops::Action::bans) return {.bans = profiles_.bans()};
  try {
    std::string deed = act(order);
    witness_("Admin: " + deed);
    return {http::ok, std::move(deed)};
  } catch (const OrderRefused& refusal) {
    return {refusal.status, refusal.what()};
  } catch (const InputError& error) {
    return {http::bad_request, error.what()};
  } catch (const EnvironmentError& error) {
    return {http::unavailable, error.what()};
  }
}

std::string Admin::act(const ops::Order& order) {
  switch (order.action) {
    case ops::Action::say:
      match_.say(no_entity, order.text, false);
      return "said " + in_quotes(order.text);
    case ops::Action::kick: return kick(order);
    case ops::Action::mute: return mute(order.player, true);
    case ops::Action::unmute: return mute(order.player, false);
    case ops::Action::ban: return ban(order);
    case ops::Action::unban: return unban(order.target);
    case ops::Action::map: return change_map(order.map);
    case ops::Action::drain: return drain();
    case ops::Action::bans: break;
  }
  return "";
}

std::string Admin::kick(const ops::Order& order) {
  const net::Session& session = find(order.player);
  std::string deed = "kicked " + label_of(session) + because(order.reason);
  net_.listener().close(session.connection, {protocol::Reason::kicked, order.reason});
  return deed;
}

std::string Admin::mute(const std::string& player, bool muted) {
  net::Session& session = find(player);
  session.muted = muted;
  return (muted ? "muted " : "unmuted ") + label_of(session);
}

/// Those whom it covers are expelled in the next tick, as they are by another server's ban.
std::string Admin::ban(const ops::Order& order) {
  store::Ban ban{order.player.empty() ? order.target : find(order.player).account, order.reason};
  if (order.minutes > 0) ban.expires_at = store::unix_now() + store::UnixTime{order.minutes} * 60;
  return fmt::format("banned {} for {}{}", in_quotes(profiles_.ban(ban).target),
                     order.minutes > 0 ? fmt::format("{} minutes", order.minutes) : "good",
                     because(order.reason));
}

std::string Admin::unban(const std::string& target) {
  if (!profiles_.unban(target))
    throw OrderRefused(http::not_found, "no ban on " + in_quotes(target));
  return "unbanned " + in_quotes(target);
}

std::string Admin::change_map(const std::string& map) {
  if (draining_) throw OrderRefused(http::conflict, "the server is draining");
  if (!rotation_.request(map)) throw OrderRefused(http::conflict, "another map is on its way");
  return "changing the map to " + in_quotes(map);
}

std::string Admin::drain() {
  draining_ = true;
  net_.lobby().close_doors(
      {protocol::Reason::restarting, "the server is closing after this match"});
  return "draining";
}

/// A number is a slot, and an account goes before a name, so no name can stand in for either.
net::Session& Admin::find(const std::string& player) const {
  const std::optional<std::int64_t> slot = parse_integer(player);
  std::vector<net::Session*> named;
  for (const auto& session : net_.lobby().sessions()) {
    if (!session) continue;
    if (slot == session->slot || session->account == player) return *session;
    if (!slot && session->newcomer.name == player) named.push_back(session.get());
  }
  if (named.empty()) throw OrderRefused(http::not_found, "no player " + in_quotes(player));
  if (named.size() > 1) {
    throw OrderRefused(http::conflict, fmt::format("{} players are called {}: give a slot",
                                                   named.size(), in_quotes(player)));
  }
  return *named.front();
}

}  // namespace tallyho::app
