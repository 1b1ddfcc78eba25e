#include "client-stub/tools/bots/swarm.hpp"

#include <fmt/core.h>

namespace tallyho::client {
namespace {

/// Looking at every pair of bots would make the generator the bottleneck.
constexpr std::size_t pairs_per_second = 8000;

/// How long a server is given to notice that a bot has gone silent, and to free its place.
constexpr Seconds longest_silence = 60;
constexpr Seconds rejoin_delay = 1;

}  // namespace

Swarm::Swarm(SwarmOptions options, BehaviourMaker make_behaviour, Seconds now)
    : options_(std::move(options)),
      make_behaviour_(std::move(make_behaviour)),
      seeds_(options_.seed),
      random_(~options_.seed),
      last_frame_(now) {
  for (int place = 0; place < options_.count; ++place)
    slots_.push_back({.join_at = now + ratio(place, options_.joins_per_second)});
}

void Swarm::update(Seconds now) {
  for (std::size_t place = 0; place < slots_.size(); ++place) {
    BotSlot& slot = slots_[place];
    if (slot.join_at && now >= *slot.join_at) fill(place, now);
    if (place + 1 < slots_.size() && slots_[place + 1].bot)
      slots_[place + 1].bot->client().prefetch();
    if (slot.bot) run(slot, now);
  }
  if (unmeasured_) {
    sample_clients();
    churn(now);
  }
  last_frame_ = now;
}

void Swarm::fill(std::size_t place, Seconds now) {
  ClientOptions options = options_.client;
  options.connection.identity = crypto::KeyPair::generate();
  options.observes = std::cmp_less(place, options_.observers);
  protocol::Hello& hello = options.hello;
  hello.name = fmt::format("bot {}", place + 1);
  // In pairs, since new players go to the two teams in turn.
  hello.player_class = place / 2 % 2 == 0 ? PlayerClass::soldier : PlayerClass::medic;
  if (options_.make_token)
    hello.token = options_.make_token(hello.name, options.connection.identity.public_key);
  slots_[place].join_at.reset();
  slots_[place].bot =
      std::make_unique<Bot>(std::move(options), levels_, make_behaviour_(seeds_.next()), now);
}

void Swarm::run(BotSlot& slot, Seconds now) {
  Bot& bot = *slot.bot;
  const bool had_played = bot.has_played();
  bot.update(now, counters_, peaks_);
  if (bot.has_played() && !had_played && !slot.vacated_at) {
    ++totals_.connected;
    tick_rate_ = bot.client().settings().tick_rate;
    server_name_ = bot.client().server_name();
  }
  if (bot.client().ended()) retire(slot, now);
}

void Swarm::retire(BotSlot& slot, Seconds now) {
  const std::unique_ptr<Bot> bot = std::move(slot.bot);
  const protocol::Goodbye why = bot->client().ended().value_or(protocol::Goodbye{});
  if (why.reason == protocol::Reason::full && slot.vacated_at &&
      now < *slot.vacated_at + longest_silence) {
    slot.join_at = now + rejoin_delay;
    return;
  }
  ++(bot->has_played() ? totals_.dropped : totals_.refused);
  ++totals_.endings[explain(why)];
  totals_.clients += bot->client().stats();
}

void Swarm::churn(Seconds now) {
  while (!silent_.empty() && silent_.front().first <= now) silent_.pop_front();
  churn_due_ += (now - last_frame_) * options_.churn_per_second;
  while (churn_due_ >= 1) {
    churn_due_ -= 1;
    BotSlot& slot = slots_[random_.below(slots_.size())];
    if (!slot.bot || !slot.bot->has_played()) continue;
    totals_.clients += slot.bot->client().stats();
    if (++totals_.churned % 2 == 0)
      silent_.emplace_back(now + longest_silence, std::move(slot.bot));
    slot = {.join_at = now, .vacated_at = now};
  }
}

void Swarm::sample_clients() {
  for (std::size_t pair = 0; pair < std::min(pairs_per_second / tick_rate_, slots_.size());
       ++pair) {
    const Bot* observer = any_observer();
    const Bot* other = any_bot();
    if (observer == nullptr || other == nullptr || observer == other) continue;
    if (const auto sighting = observer->look_at(*other)) count(*sighting);
  }
  const Bot* bot = any_observer();
  if (bot == nullptr || !bot->client().playing()) return;
  const ClientWorld& world = bot->client().world();
  for (const Track& track : world.tracks().all()) {
    if (track.id() == bot->client().slot()) continue;
    totals_.entity_age_ms.add(1000 * ratio(track.age(world.tick()), tick_rate_));
  }
}

void Swarm::count(const Sighting& sighting) {
  if (!sighting.is_in_sight) {
    if (sighting.is_enemy && sighting.distance > least_withheld_distance)
      totals_.hidden_withheld.add(!sighting.error);
    return;
  }
  totals_.visible_missing.add(!sighting.error);
  if (sighting.distance > watched_distance) return;
  totals_.interpolation_error.add(sighting.error.value_or(max_interpolation_error));
  if (!sighting.error) ++totals_.unseen_players;
}

int Swarm::playing() const {
  return static_cast<int>(std::ranges::count_if(
      slots_, [](const BotSlot& slot) { return slot.bot && slot.bot->has_played(); }));
}

ClientStats Swarm::client_stats() const {
  ClientStats stats = totals_.clients;
  for (const BotSlot& slot : slots_) {
    if (slot.bot) stats += slot.bot->client().stats();
  }
  return stats;
}

SwarmTotals Swarm::totals() const {
  SwarmTotals totals = totals_;
  static_cast<Counters&>(totals) = counters_ - unmeasured_.value_or(counters_);
  totals.clients = client_stats();
  return totals;
}

}  // namespace tallyho::client
