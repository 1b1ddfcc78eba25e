#include "client-stub/bots/swarm.hpp"

#include <utility>

#include <fmt/core.h>

namespace tallyho::client {
namespace {

/// Looking at every entity on every frame would make the generator the bottleneck.
constexpr Seconds survey_period = 0.23;

}  // namespace

Swarm::Swarm(SwarmOptions options, BehaviourMaker make_behaviour, Seconds now)
    : options_(std::move(options)),
      make_behaviour_(std::move(make_behaviour)),
      seeds_(options_.seed),
      started_(now),
      last_frame_(now) {}

void Swarm::update(Seconds now) {
  const double due =
      std::min<double>(options_.count, 1 + (now - started_) * options_.joins_per_second);
  while (static_cast<double>(bots_.size() + 1) <= due) add_bot(now);
  for (Bot& bot : bots_) {
    if (bot.client) run(bot, now);
  }
  last_frame_ = now;
}

void Swarm::add_bot(Seconds now) {
  ClientOptions options = options_.client;
  options.connection.identity = crypto::KeyPair::generate();
  options.hello.name = fmt::format("bot {}", bots_.size() + 1);
  // In pairs, since newcomers go to the two teams in turn.
  options.hello.player_class =
      bots_.size() / 2 % 2 == 0 ? PlayerClass::soldier : PlayerClass::medic;
  bots_.push_back(
      {std::make_unique<Client>(std::move(options), levels_, now), make_behaviour_(seeds_.next())});
}

void Swarm::run(Bot& bot, Seconds now) {
  Client& client = *bot.client;
  client.receive(now);
  while (client.wants_input()) client.advance(bot.behaviour->next_input(client));
  client.send();

  if (client.playing() && !std::exchange(bot.has_played, true)) {
    ++totals_.connected;
    tick_rate_ = client.settings().tick_rate;
  }
  if (measuring_ && client.playing()) measure(bot, now);
  bot.traffic = client.connection().traffic();
  bot.snapshots = client.stats().snapshots;
  if (client.ended()) retire(bot);
}

void Swarm::measure(Bot& bot, Seconds now) {
  const Client& client = *bot.client;
  totals_.client_seconds += now - last_frame_;
  totals_.snapshots += client.stats().snapshots - bot.snapshots;
  totals_.bytes_down += client.connection().traffic().bytes_received - bot.traffic.bytes_received;
  totals_.bytes_up += client.connection().traffic().bytes_sent - bot.traffic.bytes_sent;
  if (client.state().life == Life::alive) {
    totals_.speed_sum += length(horizontal(client.state().velocity));
    ++totals_.speed_samples;
  }
  if (now < bot.next_survey) return;
  bot.next_survey = now + survey_period * seeds_.between(0.5F, 1.5F);
  for (const Track& track : client.play().tracks().all()) {
    if (track.id() == client.slot()) continue;
    totals_.entity_age_ms.add(static_cast<double>(track.age(client.play().tick())) * 1000 /
                              tick_rate_);
  }
}

void Swarm::retire(Bot& bot) {
  ++(bot.has_played ? totals_.dropped : refused_);
  ++totals_.endings[explain(*bot.client->ended())];
  totals_.clients += bot.client->stats();
  bot.client.reset();
}

SwarmTotals Swarm::totals() const {
  SwarmTotals totals = totals_;
  for (const Bot& bot : bots_) {
    if (bot.client) totals.clients += bot.client->stats();
  }
  return totals;
}

}  // namespace tallyho::client
