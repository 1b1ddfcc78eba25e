#include "client-stub/library/client.hpp"

#include <cassert>
#include <utility>

#include <fmt/core.h>

#include "shared/util/overloaded.hpp"
#include "shared/util/text.hpp"

namespace tallyho::client {
namespace {

constexpr std::size_t max_events_per_receive = 4096;

Result<> apply_overrides(SimSettings& settings, const std::vector<std::string>& overrides) {
  if (overrides.empty()) return {};
  SettingTable table;
  describe(table, settings);
  for (const std::string& assignment : overrides) {
    if (Result<> assigned = table.assign(assignment); !assigned) return assigned;
  }
  return {};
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

bool is_spawn(const Comparison& comparison, Intervention cause) {
  using enum Intervention;
  return comparison.result == Comparison::Result::corrected &&
         (cause == respawn || cause == class_change || cause == team_change || cause == map_change);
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
  auto connection = Connection::open(std::move(options.connection), std::move(options.hello), now);
  if (!connection) return Failure(connection.error());
  return std::unique_ptr<Client>(
      new Client(std::move(*connection), std::move(levels), std::move(options.overrides)));
}

Client::Client(Connection connection, std::shared_ptr<LevelCache> levels,
               std::vector<std::string> overrides)
    : overrides_(std::move(overrides)),
      levels_(std::move(levels)),
      connection_(std::move(connection)) {}

void Client::receive(Seconds now) {
  events_.clear();
  comparisons_.clear();
  spawn_.reset();
  if (world_) world_->run_to(now);
  connection_.receive(now);
  while (const auto message = connection_.next_message()) {
    if (message->channel == protocol::Channel::state) {
      on_snapshot(message->bytes, now);
    } else {
      on_message(message->bytes);
    }
  }

  // This client's own download may have finished, or that of another which shares the cache.
  if (download_) take_level_if_cached();
  if (world_) world_->settle();
}

void Client::on_message(ByteView bytes) {
  const auto message = protocol::decode_server_message(bytes);
  if (!message) return give_up("the server sent a malformed message");
  std::visit(Overloaded{[&](const protocol::Goodbye& goodbye) { connection_.close(goodbye); },
                        [&](const protocol::Welcome& welcome) { on_welcome(welcome); },
                        [&](const protocol::LevelOffer& offer) { on_offer(offer); },
                        [&](const protocol::LevelChunk& chunk) { on_chunk(chunk); },
                        [&](const protocol::Bulletin& bulletin) { on_bulletin(bulletin); },
                        [](protocol::Ignored) {}},
             *message);
}

void Client::on_welcome(const protocol::Welcome& welcome) {
  if (welcome_) return give_up("the server sent a second welcome");
  SettingTable table;
  describe(table, settings_);
  for (const auto& [key, value] : welcome.settings) {
    // One that only a newer server knows has no part in our prediction.
    if (table.find(key) == nullptr) continue;
    if (const Result<> taken = table.set(key, value); !taken) {
      return give_up("the server sent a setting that this client cannot use: " +
                     taken.error().message);
    }
  }
  apply_overrides(settings_, overrides_);
  welcome_ = {welcome.slot, welcome.server_name, {}, welcome.interpolation_ms};
}

void Client::on_offer(const protocol::LevelOffer& offer) {
  if (!welcome_) return give_up("the server offered a level before its welcome");
  if (world_) ++stats_.prediction.corrections_by_cause[index_of(Intervention::map_change)];
  world_.reset();
  collision_world_.reset();
  offer_ = offer;
  download_.emplace(offer);
  if (!levels_->find(offer.hash)) connection_.send(protocol::LevelRequest{offer.epoch});
}

void Client::on_chunk(const protocol::LevelChunk& chunk) {
  if (!download_ || chunk.epoch != offer_.epoch) return;
  if (!download_->add(chunk.data, *levels_)) give_up("the server sent a damaged level");
}

void Client::take_level_if_cached() {
  collision_world_ = levels_->find(offer_.hash);
  if (!collision_world_) return;
  download_.reset();
  connection_.send(protocol::LevelReady{offer_.epoch});
}

void Client::on_bulletin(const protocol::Bulletin& bulletin) {
  scoreboard_.apply(bulletin);
  if (events_.size() >= max_events_per_receive) return;
  events_.insert(events_.end(), bulletin.events.begin(), bulletin.events.end());
}

void Client::on_snapshot(ByteView bytes, Seconds now) {
  if (!protocol::decode_snapshot(bytes, snapshot_))
    return give_up("the server sent a malformed snapshot");
  if (!collision_world_ || snapshot_.epoch != offer_.epoch) return;
  const int ahead = world_ ? world_->snapshots_until(snapshot_) : 1;
  if (ahead <= 0) {
    ++stats_.late_snapshots;
    return;
  }
  ++stats_.snapshots;
  stats_.missed_snapshots += ahead - 1;
  if (!world_) {
    world_.emplace(snapshot_, settings_, *collision_world_, welcome_->interpolation_ms,
                   stats_.prediction, now);
  } else if (const auto comparison = world_->apply(snapshot_)) {
    comparisons_.emplace_back(world_->tick(), *comparison);
    if (is_spawn(*comparison, snapshot_.interventions.latest)) spawn_ = comparison;
  }
}

StepResult Client::advance(const Input& input) {
  assert(playing());
  const StepResult result = world_->advance(input);
  // After a long frame there may be more new inputs than one packet holds.
  if (++unsent_inputs_ == protocol::max_inputs_per_packet) send_inputs();
  return result;
}

void Client::send() {
  if (unsent_inputs_ > 0 && playing()) send_inputs();
  connection_.flush();
}

void Client::send_inputs() {
  unsent_inputs_ = 0;
  world_->fill(packet_);
  if (packet_.inputs.empty()) return;
  protocol::encode_inputs(packet_, packet_bytes_);
  connection_.send(protocol::Channel::state, packet_bytes_);
}

void Client::say(std::string_view text, bool team_only) {
  if (welcome_) connection_.send(protocol::Chat{plain_line(text, max_chat_bytes), team_only});
}

void Client::choose(Team team, PlayerClass player_class) {
  if (welcome_) connection_.send(protocol::Choice{team, player_class});
}

void Client::give_up(std::string text) {
  connection_.close({protocol::Reason::bad_message, std::move(text)});
}

std::string explain(const protocol::Goodbye& goodbye) {
  return fmt::format("{}{}{}", name_of(goodbye.reason), goodbye.text.empty() ? "" : ": ",
                     goodbye.text);
}

}  // namespace tallyho::client
