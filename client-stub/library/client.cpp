#include "client-stub/library/client.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include <fmt/core.h>

#include "shared/util/overloaded.hpp"
#include "shared/util/prefetch.hpp"
#include "shared/util/text.hpp"

namespace tallyho::client {
namespace {

constexpr std::size_t max_events_per_receive = 4096;
constexpr std::size_t max_game_messages_per_receive = 1024;
constexpr Rate follow_rate{1.5, 8};

/// For how long the server may seem not to hear a client before that tries another path.
constexpr Seconds least_patience = 1;
/// After a stall of the server's, a client that is ahead of it makes no input for a while.
constexpr Seconds input_pause = 0.25;

Result<> apply_overrides(SimSettings& settings, const std::vector<std::string>& overrides) {
  if (overrides.empty()) return {};
  SettingTable table;
  describe(table, settings);
  for (const std::string& assignment : overrides) {
    // Until the server has said which rows it has, any will do.
    if (Result<> declared = table.declare(assignment.substr(0, assignment.find('='))); !declared)
      return declared;
    if (Result<> assigned = table.assign(assignment); !assigned) return assigned;
  }
  return {};
}

/// One that only a newer server knows has no part in our prediction.
Result<> take_settings(SimSettings& settings, const SettingList& values,
                       const std::vector<std::string>& overrides) {
  if (const Result<> taken = set_values(settings, values); !taken) {
    return input_failure("the server sent a setting that this client cannot use: " +
                         taken.error().message);
  }
  return apply_overrides(settings, overrides);
}

/// A hello must fit one datagram, as the server takes no fragments.
Result<> check_options(const ClientOptions& options) {
  if (options.hello.password.size() > protocol::max_password_bytes) {
    return input_failure(
        fmt::format("the password is longer than {} bytes", protocol::max_password_bytes));
  }
  if (options.hello.token.size() > protocol::max_token_bytes) {
    return input_failure(
        fmt::format("the token is longer than {} bytes", protocol::max_token_bytes));
  }
  SimSettings unused;
  return apply_overrides(unused, options.overrides);
}

ShotRules shot_rules_of(const SettingList& rules) {
  using Rule = SettingList::value_type;
  return {.friendly_fire = std::ranges::count(rules, Rule("combat.friendly_fire", "true")) > 0};
}

/// For a server of the first release, which does not count spawns. Only the snapshot of the very
/// tick of one has its facing: later ones have the input's.
std::optional<Client::Spawn> infer_spawn(const Comparison& comparison, Intervention cause) {
  using enum Intervention;
  if (comparison.result != Comparison::Result::corrected ||
      (cause != respawn && cause != class_change && cause != team_change && cause != map_change)) {
    return std::nullopt;
  }
  const bool turned = comparison.actual.yaw != comparison.predicted.yaw;
  return Client::Spawn{turned ? std::optional(comparison.actual.yaw) : std::nullopt};
}

}  // namespace

ClientStats& ClientStats::operator+=(const ClientStats& more) {
  prediction += more.prediction;
  snapshots += more.snapshots;
  late_snapshots += more.late_snapshots;
  missed_snapshots += more.missed_snapshots;
  return *this;
}

Result<std::unique_ptr<Client>> Client::connect(ClientOptions options,
                                                std::shared_ptr<LevelCache> levels, Seconds now) {
  if (const Result<> checked = check_options(options); !checked) return Failure(checked.error());
  options.hello.name = plain_line(options.hello.name, max_name_bytes);
  options.hello.class_name = plain_line(options.hello.class_name, max_name_bytes);
  auto connection = Connection::open(options.connection, options.hello, now);
  if (!connection) return Failure(connection.error());
  return std::unique_ptr<Client>(new Client(std::move(*connection), std::move(levels), options));
}

Client::Client(Connection connection, std::shared_ptr<LevelCache> levels,
               const ClientOptions& options)
    : overrides_(options.overrides),
      rejoins_(options.rejoins),
      observes_(options.observes),
      levels_(std::move(levels)),
      connection_(std::move(connection)) {}

void Client::receive(Seconds now) {
  now_ = now;
  events_.clear();
  game_messages_.clear();
  comparisons_.clear();
  spawn_.reset();
  inputs_arrive_ = false;
  if (world_) world_->run_to(now);
  connection_.receive(now);
  while (const auto message = connection_.next_message()) {
    if (message->channel == protocol::Channel::state) {
      on_snapshot(message->bytes, now);
    } else if (observes_ || message->channel != protocol::Channel::bulletins) {
      on_message(message->bytes);
    }
  }

  // Only here, so that a frame unpacks one level at most.
  if (download_ && !ended()) take_level();
  if (world_) {
    world_->settle();
    check_effort();
  }
  if (rejoins_) rejoin_if_unheard();
}

void Client::on_message(ByteView bytes) {
  auto message = protocol::decode_server_message(bytes);
  if (!message) return give_up("the server sent a malformed message");
  std::visit(Overloaded{[&](protocol::Goodbye& goodbye) { connection_.close(goodbye); },
                        [&](protocol::Welcome& welcome) { on_welcome(std::move(welcome)); },
                        [&](protocol::SettingsChange& change) { on_settings(change); },
                        [&](protocol::LevelOffer& offer) { on_offer(offer); },
                        [&](protocol::LevelChunk& chunk) { on_chunk(chunk); },
                        [&](protocol::Bulletin& bulletin) { on_bulletin(bulletin); },
                        [&](protocol::GameMessage& sent) {
                          if (game_messages_.size() < max_game_messages_per_receive)
                            game_messages_.push_back(std::move(sent));
                        },
                        [](protocol::Ignored) {}},
             *message);
}

void Client::on_welcome(protocol::Welcome welcome) {
  if (welcome_) return give_up("the server sent a second welcome");
  rules_ = {.slot = welcome.slot,
            .interpolation_ms = welcome.interpolation_ms,
            .shots = shot_rules_of(welcome.rules)};
  if (welcome.simulation_version < oldest_simulation_version ||
      welcome.simulation_version > simulation_version) {
    return give_up("the server chose a simulation that this client does not have");
  }
  rules_.sim.version = welcome.simulation_version;
  if (const Result<> taken = take_settings(rules_.sim, welcome.settings, overrides_); !taken)
    return give_up(taken.error().message);
  welcome_ = std::move(welcome);
}

void Client::on_settings(const protocol::SettingsChange& change) {
  if (!welcome_) return give_up("the server changed its settings before its welcome");
  update_values(welcome_->settings, change.settings);
  update_values(welcome_->rules, change.rules);
  rules_.shots = shot_rules_of(welcome_->rules);
  if (change.settings.empty()) return;

  SimSettings changed = rules_.sim;
  if (const Result<> taken = take_settings(changed, change.settings, overrides_); !taken)
    return give_up(taken.error().message);
  if (changed.tick_rate != rules_.sim.tick_rate || !have_same_rows(changed, rules_.sim))
    return give_up("the server changed a setting that is fixed for a session");
  if (world_) world_->keep_settings();
  rules_.sim = std::move(changed);
  rules_.revision = protocol::revision_after(rules_.revision);
}

void Client::on_offer(const protocol::LevelOffer& offer) {
  if (!welcome_) return give_up("the server offered a level before its welcome");
  if (world_) ++stats_.prediction.corrections_by_cause[index_of(Intervention::map_change)];
  world_.reset();
  level_.reset();
  offer_ = offer;
  rules_.level_gravity = offer.gravity;
  download_ = levels_->start_download(offer);
  level_requested_ = false;
}

void Client::on_chunk(const protocol::LevelChunk& chunk) {
  if (!download_ || chunk.epoch != offer_.epoch) return;
  if (!download_->add(chunk.data)) give_up("the server sent a damaged level");
}

/// This client's own download may have finished, or that of another which shares the cache.
void Client::take_level() {
  level_ = levels_->find(offer_.hash);
  if (!level_ && download_->complete()) {
    level_ = levels_->finish(*download_);
    if (!level_) return give_up("the server sent a damaged level");
  }
  if (!level_ && !level_requested_) {
    level_ = levels_->load(offer_.hash);
    level_requested_ = !level_;
    if (level_requested_) connection_.send(protocol::LevelRequest{offer_.epoch});
  }
  if (!level_) return;
  download_.reset();
  connection_.send(protocol::LevelReady{offer_.epoch});
}

void Client::on_bulletin(const protocol::Bulletin& bulletin) {
  scoreboard_.apply(bulletin);
  if (events_.size() >= max_events_per_receive) return;
  auto action = bulletin.actions.begin();
  for (const Event& event : bulletin.events) {
    while (action != bulletin.actions.end() &&
           static_cast<std::int32_t>(action->tick - event.tick) <= 0)
      events_.push_back(*action++);
    events_.push_back(event);
  }
  events_.insert(events_.end(), action, bulletin.actions.end());
}

bool Client::decode_snapshot(ByteView bytes) {
  if (!is_packed()) return protocol::decode_snapshot(bytes, snapshot_);
  protocol::SnapshotContext context{.wants_others = observes_};
  if (world_) {
    context.tick = static_cast<std::uint32_t>(world_->tick());
    context.input = world_->predictor().acknowledged();
  }
  return protocol::decode_packed_snapshot(bytes, context, snapshot_);
}

void Client::on_snapshot(ByteView bytes, Seconds now) {
  if (!decode_snapshot(bytes)) return give_up("the server sent a malformed snapshot");
  if (!level_ || snapshot_.epoch != offer_.epoch || (!world_ && !snapshot_.has_own)) return;
  const int ahead = world_ ? world_->snapshots_until(snapshot_) : 1;
  if (ahead <= 0) {
    ++stats_.late_snapshots;
    return;
  }
  ++stats_.snapshots;
  stats_.missed_snapshots += ahead - 1;
  inputs_arrive_ = inputs_arrive_ || !world_ || inputs_paused_ || snapshot_.input_lead;
  if (events_.size() < max_events_per_receive)
    events_.insert(events_.end(), snapshot_.actions.begin(), snapshot_.actions.end());
  if (world_) return apply_snapshot();
  world_.emplace(snapshot_, rules_, level_->world, stats_.prediction, now);
  rejoining_ = false;
}

void Client::apply_snapshot() {
  const std::optional<protocol::OwnStatus> before = world_->own_status();
  const auto comparison = world_->apply(snapshot_);
  if (comparison) comparisons_.emplace_back(world_->tick(), *comparison);
  const auto& status = world_->own_status();
  if (before && status) {
    if (status->spawns.count != before->spawns.count) spawn_ = Spawn{status->spawns.yaw};
  } else if (comparison) {
    if (const auto spawn = infer_spawn(*comparison, snapshot_.interventions.latest)) spawn_ = spawn;
  }
}

// Snapshots may go on coming to an address from which nothing more is taken, so while it plays,
// only the server's word that inputs arrive will do.
void Client::rejoin_if_unheard() {
  const Seconds patience = std::max(least_patience, 2 * rules_.interpolation_ms / 1000.0);
  if (!connection_.renew_unless(world_ ? inputs_arrive_ : connection_.heard(), patience)) return;
  world_.reset();
  level_.reset();
  download_.reset();
  welcome_.reset();
  scoreboard_ = {};
  server_following_ = no_entity;
  rejoining_ = true;
}

void Client::check_effort() {
  if (world_->predictor().is_overspent()) give_up("the server's level is too slow to move in");
}

JoinStage Client::stage() const {
  if (ended()) return JoinStage::ended;
  if (download_ && !connection_.has_spare()) return JoinStage::downloading;
  if (rejoining_ || connection_.has_spare()) return JoinStage::reconnecting;
  if (world_) return JoinStage::playing;
  return level_ ? JoinStage::entering : JoinStage::connecting;
}

float Client::level_progress() const {
  if (download_) return download_->progress();
  return level_ ? 1 : 0;
}

Advance Client::advance(const Input& input, const std::optional<Sight>& sight) {
  assert(playing());
  const Advance result = world_->advance(input, sight);
  // After a long frame there may be more new inputs than one packet holds.
  if (++unsent_inputs_ == protocol::max_inputs_per_packet) send_inputs();
  check_effort();
  return result;
}

void Client::send() {
  if (unsent_inputs_ > 0 && playing()) send_inputs();
  inputs_paused_ = now_ - inputs_sent_at_ > input_pause;
  if (following_ != server_following_ && playing() && follow_limit_.allow(now_, follow_rate))
    connection_.send(protocol::Follow{server_following_ = following_});
  connection_.flush();
}

void Client::prefetch() const {
  const auto* first = reinterpret_cast<const std::byte*>(this);
  tallyho::prefetch(std::span(first, reinterpret_cast<const std::byte*>(&scoreboard_)));
  if (!playing()) return;
  connection_.prefetch();
  world_->predictor().prefetch();
}

void Client::send_inputs() {
  inputs_sent_at_ = now_;
  world_->fill(packet_, std::exchange(unsent_inputs_, 0));
  if (packet_.inputs.empty()) return;
  (is_packed() ? protocol::encode_packed_inputs : protocol::encode_inputs)(packet_, packet_bytes_);
  connection_.send(protocol::Channel::state, packet_bytes_);
}

void Client::say(std::string_view text, bool team_only) {
  if (welcome_) connection_.send(protocol::Chat{plain_line(text, max_chat_bytes), team_only});
}

void Client::choose(Team team, PlayerClass player_class) {
  if (!welcome_) return;
  connection_.prefer({team, player_class});
  connection_.send(protocol::Choice{team, player_class});
}

bool Client::send_game_message(std::uint16_t kind, ByteView data) {
  assert(playing() && data.size() <= protocol::max_game_message_bytes);
  if (!game_message_limit_.allow(now_, game_message_rate)) return false;
  connection_.send(protocol::GameMessage{kind, Bytes(data.begin(), data.end())});
  return true;
}

void Client::give_up(std::string text) {
  connection_.close({protocol::Reason::bad_message, std::move(text)});
}

std::string explain(const protocol::Goodbye& goodbye) {
  return fmt::format("{}{}{}", name_of(goodbye.reason), goodbye.text.empty() ? "" : ": ",
                     goodbye.text);
}

}  // namespace tallyho::client
