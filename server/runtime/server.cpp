#include "server/runtime/server.hpp"

#include <algorithm>
#include <cassert>
#include <iterator>
#include <random>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "protocol/crypto/key_file.hpp"
#include "shared/util/error.hpp"

namespace tallyho::runtime {
namespace {

/// For the database and the backend together, on the way out.
constexpr std::chrono::seconds delivery_time{1};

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
  reconfigurer_.update(config_, rotation_.playlist(), net_.has_settled_settings(),
                       [&](const ConfigChange& change) { apply(change, now); });
  rotate(now);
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
  if (auto result = result_collector_.collect(match_, net_, monitor_)) {
    result->game_server = game_server_;
    results_.add(std::move(*result));
  }
  if (match_.tick() % match_.settings().sim.tick_rate == 0) monitor_.set_results(results_.counts());
  match_.clear_events();
  net_.clear_events();
}

Server::Server(const Config& config, const Log& log, ConfigLoader load)
    : config_(config),
      log_(log),
      reconfigurer_(load ? std::move(load) : [config] { return config; }),
      rotation_(load_playlist(config), log),
      key_(or_throw(crypto::load_or_create_key(config.key_file, crypto::KeyKind::server))),
      profiles_(open_database(config), config.spool, log.logger()),
      accounts_(config_.auth, profiles_),
      match_(config.match, rotation_.current().arena, seed_of(config), 0, std::nullopt,
             rotation_.current().ruleset()),
      net_(config.net, key_, match_, commands_, rotation_.current().package, accounts_),
      bots_(bot_settings_of(config), match_, commands_, config.net.max_players,
            rotation_.current().bot_graph),
      event_log_(log),
      monitor_(match_, net_, &profiles_),
      results_(
          config.spool, [&log](std::string_view line) { log.info(line); },
          [&log](std::string_view line) { log.warn(line); }),
      admin_({match_, commands_, net_, rotation_, reconfigurer_, profiles_, monitor_},
             [this](std::string_view description, const LogFields& fields) {
               log_.info(description, fields);
               if (recorder_) recorder_->note(description);
             }) {
  net_.set_visibility(rotation_.current().visibility);
  share_config();
  announce_map();
}

void Server::rotate(Seconds now) {
  const bool goes_on = !is_last_match();
  if (!rotation_.update(goes_on ? std::optional(match_.phase()) : std::nullopt,
                        match_.wants_next_arena(), now))
    return;
  const LoadedMap& map = rotation_.current();
  // The rare map that could not be baked for the newest playlist keeps the settings in force.
  if (map.playlist == rotation_.playlist()) config_ = map.playlist->config;
  std::vector<Slot> waiting = net_.joined_slots();
  std::ranges::copy(bots_.slots(), std::back_inserter(waiting));
  match_.change_arena(map.arena, waiting, map.ruleset(),
                      std::make_shared<game::MatchSettings>(config_.match));
  share_config();
  bots_.change_level(map.bot_graph, bot_settings_of(config_));
  net_.change_level(map.package);
  net_.set_visibility(map.visibility);
  rotation_.dispose_of_last();
  announce_map();
}

void Server::apply(const ConfigChange& change, Seconds now) {
  if (change.playlist == rotation_.playlist()) return;
  rotation_.set_playlist(change.playlist, now);
  or_throw(set_values(config_, change.now));
  if (!change.match_now.empty()) match_.change_settings(change.match_now);
  share_config();
}

/// With every part that keeps some of it, once the match has it.
void Server::share_config() {
  log_.set_level(config_.log.level);
  accounts_.refresh();
  net_.change_settings(config_.net);
  results_.configure(config_.results);
  monitor_.channels().tokens.set(config_.http.all_tokens());
  monitor_.set_info({config_.net.name, rotation_names(rotation_.playlist()->config),
                     rotation_.current().entry().name()});
}

void Server::reload(const std::string& by) {
  admin_.execute({.action = ops::AdminAction::reload, .by = by},
                 [this](const ops::AdminResult& result) {
                   if (result.status != http::ok)
                     log_.error("the reload has changed nothing: " + result.message);
                 });
}

void Server::set_up(SettingList values, std::function<void()> on_set,
                    Rotation::RequestCallback on_ready) {
  const auto on_change = [this, on_set = std::move(on_set),
                          on_ready = std::move(on_ready)](const Result<ConfigChange>& change) {
    if (!change) return on_ready(Failure(change.error()));
    if (!change->keys.restart.empty())
      return on_ready(
          input_failure(change->keys.restart.front() + " cannot change without a restart"));
    log_.info("set up; " + change->description);
    on_set();
    if (change->keys.next_match.empty() || rotation_.has_request()) return on_ready({});
    rotation_.request(change->playlist->entries.front().name(), on_ready);
  };
  reconfigurer_.submit(Reconfigurer::Kind::pin, std::move(values), on_change);
}

/// One in each tick, so that a burst is spread out.
void Server::run_admin_command() {
  admin_.update();
  const auto ticket = monitor_.channels().commands.take();
  if (!ticket) return;
  admin_.execute(ticket->command, [this, ticket](ops::AdminResult result) {
    ticket->result = std::move(result);
    answered_.push_back(ticket);
  });
}

void Server::end_tick(const ops::TickTimer& timer) {
  using enum ops::ServiceState;
  monitor_.end_tick(timer, stopping_ ? stopping : admin_.draining() ? draining : open);
  // Only now, so that whatever the admin asks next shows the command's effect.
  for (const auto& ticket : answered_) ticket->done = true;
  answered_.clear();
}

bool Server::takes_players() const {
  return !stopping_ && !admin_.draining() && !(last_match_ && match_.phase() == Phase::scoreboard);
}

bool Server::finished() const {
  if (is_last_match() && match_.wants_next_arena()) return true;
  if (!admin_.draining()) return false;
  // Spectators alone start no match, so it would never end.
  bool has_players = false;
  net_.for_each_session([&](const net::SessionInfo& session) {
    const game::Player* player = match_.player(session.slot);
    has_players = has_players || player == nullptr || player->team() != Team::spectator;
  });
  return !has_players;
}

void Server::begin_stop() {
  stopping_ = true;
  net_.shut_down();
}

bool Server::has_undelivered() const {
  return results_.counts().waiting > 0 || profiles_.has_unwritten();
}

bool Server::close() {
  const auto deadline = std::chrono::steady_clock::now() + delivery_time;
  const bool has_profiles = profiles_.close(delivery_time);
  return results_.close(deadline) && has_profiles;
}

void Server::announce_map() const {
  const level::Level& level = match_.arena()->level;
  const game::Ruleset& ruleset = match_.ruleset();
  log_.info(fmt::format("Map: {}", in_quotes(level.name)),
            {{"event", "map"}, {"map", level.name}, {"mode", ruleset.mode_name()}});
  if (ruleset.mode) log_.info("Mode: " + in_quotes(ruleset.mode->name));
  for (const std::string& warning : level.warnings) log_.warn(warning);
}

void Server::announce_start() const {
  announce_listening(net_, key_.public_key, config_.match.sim.tick_rate, log_);
}

}  // namespace tallyho::runtime
