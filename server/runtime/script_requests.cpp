#include "server/runtime/script_requests.hpp"

namespace tallyho::runtime {

void ScriptRequests::take() {
  for (const game::Request& request : match_.requests()) {
    const auto* line = std::get_if<game::request::Log>(&request);
    line != nullptr ? apply(*line) : waiting_.push_back(request);
  }
}

void ScriptRequests::carry_out() {
  for (const game::Request& request : waiting_)
    std::visit([this](const auto& kind) { apply(kind); }, request);
  waiting_.clear();
}

bool ScriptRequests::is_connected(game::PlayerRef player) const {
  const game::Player* present = match_.player(player.slot);
  return present != nullptr && present->serial == player.serial && net_.session(player.slot);
}

void ScriptRequests::apply(const game::request::Log& line) {
  line.is_failure ? log_.error(line.line) : log_.info(line.line);
}

void ScriptRequests::apply(const game::request::Send& send) {
  const protocol::GameMessage message{send.kind, send.data};
  if (!send.to) {
    for (const game::Player& player : match_.players()) net_.send(player.slot(), message);
  } else if (is_connected(*send.to)) {
    net_.send(send.to->slot, message);
  }
}

void ScriptRequests::apply(const game::request::Kick& kick) {
  if (!is_connected(kick.player)) return;
  order({.action = kick.ban_minutes > 0 ? ops::AdminAction::ban : ops::AdminAction::kick,
         .player = std::to_string(kick.player.slot),
         .reason = kick.reason,
         .minutes = kick.ban_minutes});
}

void ScriptRequests::apply(const game::request::ChangeMap& change) {
  order({.action = ops::AdminAction::map, .map = change.map});
}

void ScriptRequests::order(const ops::AdminCommand& command) {
  const auto answer = [this](const ops::AdminResult& result) {
    if (result.status != http::ok) log_.warn("a script's request was refused: " + result.message);
  };
  admin_.execute(command, answer, "Script");
}

}  // namespace tallyho::runtime
