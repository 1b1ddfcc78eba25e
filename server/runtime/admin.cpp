#include "server/runtime/admin.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "shared/util/error.hpp"

namespace tallyho::runtime {
namespace {

/// Within the 10 s for which a released `admin` waits.
constexpr int map_patience_ms = 8000;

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

std::string length_of(const store::Ban& ban) {
  if (!ban.expires_at) return "good";
  return fmt::format("{} minutes", (*ban.expires_at - store::unix_now() + 59) / 60);
}

ops::AdminResult refusal_of(const Error& error) {
  return {error.kind == Error::Kind::input ? http::bad_request : http::unavailable, error.message};
}

}  // namespace

void Admin::execute(const ops::AdminCommand& command, Answer answer, const std::string& sender) {
  if (command.action == ops::AdminAction::bans) return answer({.bans = parts_.profiles.bans()});
  const Finish finish = [this, command, sender,
                         answer = std::move(answer)](const ops::AdminResult& result) {
    if (result.status == http::ok) audit(command, sender, result);
    answer(result);
  };
  try {
    start(command, finish);
  } catch (const CommandRefused& refusal) {
    finish({refusal.status, refusal.what()});
  } catch (const InputError& error) {
    finish({http::bad_request, error.what()});
  } catch (const EnvironmentError& error) {
    finish({http::unavailable, error.what()});
  }
}

void Admin::update() {
  if (answer_slow_map_ && parts_.match.tick() >= slow_map_at_)
    std::exchange(answer_slow_map_, nullptr)();
}

void Admin::audit(const ops::AdminCommand& command, const std::string& sender,
                  const ops::AdminResult& result) const {
  LogFields fields{{"event", to_lower(sender)}, {"action", name_of(command.action)}};
  for (const auto& [name, value] :
       {std::pair("by", &command.by), std::pair("from", &command.from),
        std::pair("player", &command.player), std::pair("subject", &command.target),
        std::pair("text", &command.text), std::pair("reason", &command.reason),
        std::pair("map", &command.map), std::pair("key", &command.key)}) {
    if (!value->empty()) fields[name] = *value;
  }
  if (command.minutes > 0) fields["minutes"] = command.minutes;
  const std::string by = command.by.empty() ? "" : fmt::format(" (by {})", command.by);
  audit_(fmt::format("{}: {}{}", sender, result.message, by), fields);
}

void Admin::start(const ops::AdminCommand& command, const Finish& finish) {
  using enum ops::AdminAction;
  if (command.action == map) return change_map(command.map, finish);
  if (command.action == set || command.action == reload) return change_settings(command, finish);
  finish({http::ok, act(command)});
}

std::string Admin::act(const ops::AdminCommand& command) {
  switch (command.action) {
    case ops::AdminAction::say:
      parts_.commands.emplace_back(game::command::Say{no_entity, command.text});
      return "said " + in_quotes(command.text);
    case ops::AdminAction::kick: return kick(command);
    case ops::AdminAction::mute: return ban(command, store::BanKind::mute);
    case ops::AdminAction::unmute: return unmute(command.player);
    case ops::AdminAction::ban: return ban(command, store::BanKind::ban);
    case ops::AdminAction::unban: return unban(command.target);
    default: assert(command.action == ops::AdminAction::drain); return drain();
  }
}

std::string Admin::kick(const ops::AdminCommand& command) {
  const net::SessionInfo session = find(command.player);
  std::string description = "kicked " + label_of(session) + because(command.reason);
  parts_.net.disconnect(session.slot, {protocol::Reason::kicked, command.reason});
  return description;
}

/// It is enforced next, as another server's is.
std::string Admin::ban(const ops::AdminCommand& command, store::BanKind kind) {
  const Subject subject = subject_of(command);
  store::Ban wanted{subject.target, command.reason, std::nullopt, subject.name, kind};
  if (command.minutes > 0)
    wanted.expires_at = store::unix_now() + store::UnixTime{command.minutes} * 60;
  const store::Ban standing = parts_.profiles.ban(
      wanted, command.replace ? store::BanAction::replace : store::BanAction::add);
  const bool mutes = kind == store::BanKind::mute;
  if (standing.outlasts(wanted)) {
    return fmt::format("{} stays {} for {}: only replace shortens that", subject.label,
                       mutes ? "muted" : "banned", length_of(standing));
  }
  if (mutes)
    return "muted " + subject.label + (wanted.expires_at ? " for " + length_of(wanted) : "");
  return fmt::format("banned {}{} for {}{}", in_quotes(standing.target),
                     subject.name.empty() ? "" : fmt::format(" ({})", in_quotes(subject.name)),
                     length_of(wanted), because(command.reason));
}

std::string Admin::unban(const std::string& target) {
  if (!parts_.profiles.unban(target))
    throw CommandRefused(http::not_found, "no ban on " + in_quotes(target));
  return "unbanned " + in_quotes(target);
}

std::string Admin::unmute(const std::string& player) {
  const Subject subject = subject_of({.player = player});
  parts_.profiles.unban(subject.target, store::BanKind::mute);
  return "unmuted " + subject.label;
}

void Admin::change_map(const std::string& map, const Finish& finish) {
  const std::vector<std::string> names = rotation_names(parts_.rotation.playlist()->config);
  if (std::ranges::count(names, map) == 0) {
    throw CommandRefused(http::not_found, fmt::format("no map {}: the rotation is {}", quote(map),
                                                      fmt::join(names, ", ")));
  }
  if (draining_) throw CommandRefused(http::conflict, "the server is draining");
  if (parts_.rotation.has_request())
    throw CommandRefused(http::conflict, "another map is on its way");
  const std::string changing = "changing the map to " + in_quotes(map);
  slow_map_at_ = parts_.match.tick() + parts_.match.settings().sim.ticks(map_patience_ms);
  answer_slow_map_ = [finish, changing] {
    finish({http::ok, changing + " once it has loaded. The log will say if it does not"});
  };
  parts_.rotation.request(map, [this, finish, changing](const Result<>& loaded) {
    if (!std::exchange(answer_slow_map_, nullptr)) return;
    finish(loaded ? ops::AdminResult{http::ok, changing} : refusal_of(loaded.error()));
  });
}

void Admin::change_settings(const ops::AdminCommand& command, const Finish& finish) {
  const bool reloads = command.action == ops::AdminAction::reload;
  const auto on_change = [finish, reloads](const Result<ConfigChange>& change) {
    if (!change) return finish(refusal_of(change.error()));
    std::string message = (reloads ? "reloaded; " : "") + change->description;
    if (!reloads && !change->keys.restart.empty()) message += ", and so belongs in the config";
    finish({.message = std::move(message), .changed = change->keys});
  };
  if (reloads) return parts_.reconfigurer.submit(Reconfigurer::Kind::reload, {}, on_change);
  parts_.reconfigurer.submit(Reconfigurer::Kind::set, {{command.key, command.value}}, on_change);
}

std::string Admin::drain() {
  draining_ = true;
  parts_.net.refuse_joins({protocol::Reason::restarting, "the server is closing after this match"});
  return "draining";
}

/// An account need not be connected.
Admin::Subject Admin::subject_of(const ops::AdminCommand& command) const {
  const bool is_account = store::has_account_prefix(command.player);
  if (!command.player.empty() && !is_account) {
    const net::SessionInfo session = find(command.player);
    return {std::string(session.account), std::string(session.name), label_of(session)};
  }
  const std::string target = is_account ? store::parse_account(command.player) : command.target;
  Subject subject{target, "", in_quotes(target)};
  if (const ops::RecentPlayer* recent = parts_.monitor.find_recent(target))
    subject.name = recent->name;
  parts_.net.for_each_session([&](const net::SessionInfo& session) {
    if (session.account == target) subject = {target, std::string(session.name), label_of(session)};
  });
  return subject;
}

/// No name can pass for a slot, an account or another name.
net::SessionInfo Admin::find(const std::string& player) const {
  const std::optional<std::int64_t> slot = parse_integer(player);
  std::optional<net::SessionInfo> found;
  parts_.net.for_each_session([&](const net::SessionInfo& session) {
    if (slot == session.slot || session.account == player || session.name == player)
      found = session;
  });
  if (!found) refuse_unconnected(player);
  return *found;
}

void Admin::refuse_unconnected(const std::string& player) const {
  const std::optional<std::int64_t> slot = parse_integer(player);
  for (const game::Player& other : parts_.match.players()) {
    if (!other.is_bot() || (slot != other.slot() && other.standing.name != player)) continue;
    throw CommandRefused(
        http::conflict,
        fmt::format("{} {} is one of the server's own bots: bots.fill sets how many there are",
                    other.slot(), in_quotes(other.standing.name)));
  }
  throw CommandRefused(http::not_found, "no player " + in_quotes(player));
}

}  // namespace tallyho::runtime
