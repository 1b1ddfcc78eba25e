#include "server/runtime/server.hpp"

#include <algorithm>
#include <cassert>
#include <iterator>
#include <random>

#include <fmt/core.h>

#include "protocol/crypto/key_file.hpp"
#include "shared/util/error.hpp"

namespace tallyho::runtime {
namespace {

std::uint64_t seed_of(const Config& config) {
  return config.seed != 0 ? config.seed : std::random_device()();
}

bots::BotSettings bot_settings_of(const Config& config) {
  return {std::min(config.bots.fill, config.net.max_players), config.bots.skill};
}

}  // namespace

void Server::tick(Seconds now) {
  using ops::TickPhase;
  ops::TickTimer timer;
  timer.run(TickPhase::receive, [&] { gather_commands(now); });
  timer.run(TickPhase::simulate, [&] { simulate(); });
  // From here on the match is only read.
  timer.run(TickPhase::replicate, [&] { net_.replicate(); });
  timer.run(TickPhase::flush, [&] { net_.flush(); });
  timer.run(TickPhase::publish, [&] { publish(now); });
  end_tick(timer);
}

void Server::gather_commands(Seconds now) {
  script_requests_.carry_out();
  rotate();
  accounts_.collect_totals(match_, commands_);
  run_admin_command();
  accounts_.enforce_bans(net_);
  net_.receive(now);
}

void Server::simulate() {
  apply_commands();
  // Only now, so that a bot gives way in the tick that a person joins.
  bots_.update(bots::is_anybody_on(match_));
  apply_commands();

  const auto from_clients = net_.pick_inputs();
  inputs_.assign(from_clients.begin(), from_clients.end());
  bots_.add_inputs(inputs_);
  match_.step(inputs_);
  assert(std::ranges::all_of(match_.players(), [](const game::Player& player) {
    return is_finite(player.state.position);
  }));
}

void Server::apply_commands() {
  for (const game::MatchCommand& command : commands_) {
    if (!match_.apply(command)) net_.on_refused(command);
  }
  commands_.clear();
}

void Server::publish(Seconds now) {
  accounts_.store_credits(match_);
  event_log_.record(match_, net_, now);
  script_requests_.take();
  monitor_.note_events();
  match_.clear_events();
  net_.clear_events();
}

Server::Server(const Config& config, const Log& log, Tick first_tick)
    : config_(config),
      log_(log),
      rotation_(config, log),
      key_(or_throw(crypto::load_or_create_key(config.key_file, crypto::KeyKind::server))),
      profiles_(config.database, log.logger()),
      accounts_(config.auth, profiles_),
      match_(config.match, rotation_.current().arena, seed_of(config), first_tick, std::nullopt,
             rotation_.current().ruleset),
      net_(config.net, key_, match_, commands_, rotation_.current().package, accounts_),
      bots_(bot_settings_of(config), match_, commands_, config.net.max_players,
            rotation_.current().bot_graph),
      event_log_(log),
      monitor_(match_, net_, &profiles_),
      admin_(match_, commands_, net_, rotation_, profiles_, [this](std::string_view description) {
        log_.info(description);
        if (recorder_) recorder_->note(description);
      }) {
  net_.set_visibility(rotation_.current().visibility);
  announce_map();
}

void Server::rotate() {
  const bool goes_on = !is_last_match();
  if (goes_on && match_.phase() == Phase::scoreboard) rotation_.prepare_next();
  if (!rotation_.change(goes_on && match_.wants_next_arena())) return;
  std::vector<Slot> waiting = net_.joined_slots();
  std::ranges::copy(bots_.slots(), std::back_inserter(waiting));
  match_.change_arena(rotation_.current().arena, waiting, rotation_.current().ruleset);
  bots_.change_level(rotation_.current().bot_graph);
  net_.change_level(rotation_.current().package);
  net_.set_visibility(rotation_.current().visibility);
  rotation_.dispose_of_last();
  announce_map();
}

/// One in each tick, so that a burst is spread out.
void Server::run_admin_command() {
  admin_ticket_ = monitor_.channels().commands.take();
  if (admin_ticket_) admin_ticket_->result = admin_.execute(admin_ticket_->command);
}

void Server::end_tick(const ops::TickTimer& timer) {
  using enum ops::ServiceState;
  monitor_.end_tick(timer, stopping_ ? stopping : admin_.draining() ? draining : open);
  // Only now, so that whatever the admin asks next shows the command's effect.
  if (const auto ticket = std::exchange(admin_ticket_, nullptr)) ticket->done = true;
}

bool Server::finished() const {
  if (is_last_match() && match_.wants_next_arena()) return true;
  return admin_.draining() && net_.session_count() == 0;
}

void Server::begin_stop() {
  stopping_ = true;
  net_.shut_down();
}

void Server::announce_map() {
  monitor_.set_info({config_.net.name, rotation_.names(), rotation_.current_name()});
  const level::Level& level = match_.arena()->level;
  log_.info(fmt::format("Map: {}", in_quotes(level.name)));
  if (const auto& mode = match_.ruleset().mode) log_.info("Mode: " + in_quotes(mode->name));
  for (const std::string& warning : level.warnings) log_.warn(warning);
}

void Server::announce_start() const {
  announce_listening(net_, key_.public_key, config_.match.sim.tick_rate, log_);
}

}  // namespace tallyho::runtime
