#include "server/runtime/playback_server.hpp"

#include <fmt/core.h>

#include "protocol/crypto/key_file.hpp"
#include "server/record/verify.hpp"
#include "shared/util/error.hpp"

namespace tallyho::runtime {
namespace {

/// Of a tick's period, for running the recording. The rest is for the viewers.
constexpr double replay_share = 0.6;

net::NetSettings with_room_after(Slot first_slot, net::NetSettings settings) {
  settings.max_players = std::min(settings.max_players, max_slots - first_slot);
  return settings;
}

}  // namespace

PlaybackServer::PlaybackServer(const Config& config, const Log& log, playback::Playback& playback)
    : log_(log),
      playback_(playback),
      key_(or_throw(crypto::load_or_create_key(config.key_file, crypto::KeyKind::server))),
      accounts_(config.auth),
      net_(with_room_after(playback.first_viewer_slot(), config.net), key_, playback.view(),
           commands_, net::package_level(*playback.view().arena()), accounts_,
           playback.first_viewer_slot()),
      event_log_(log),
      monitor_(playback.view(), net_, nullptr) {
  const std::string& map = playback.view().arena()->level.name;
  monitor_.set_info({config.net.name, {map}, map});
}

void PlaybackServer::announce_start() const {
  const playback::Playhead& playhead = playback_.playhead();
  const record::VerifyResult& verified = playhead.contents().verified;
  const std::string length = record::minutes_and_seconds(playhead.length());
  log_.info(
      fmt::format("Playback: {} on {}", length, in_quotes(playback_.view().arena()->level.name)));
  if (verified.cut_off)
    log_.warn(fmt::format("the recording is cut off, so it plays only to {}", length));
  if (verified.differs) {
    log_.warn(fmt::format(
        "the recording differs from what this build computes at tick {}, so it plays only to {}. "
        "It is from build {}, and this is {}",
        verified.reached.tick, length,
        plain_line(playhead.replay().start().build, record::max_build_bytes),
        record::build_name()));
  }
  announce_listening(net_, key_.public_key, playhead.tick_rate(), log_);
}

void PlaybackServer::tick(Seconds now) {
  using ops::TickPhase;
  ops::TickTimer timer;
  const Nanoseconds deadline =
      timer.end() + to_nanoseconds(replay_share / playback_.playhead().tick_rate());
  timer.run(TickPhase::receive, [&] { net_.receive(now); });
  timer.run(TickPhase::simulate, [&] { playback_.simulate(commands_, net_, deadline); });
  timer.run(TickPhase::replicate, [&] { net_.replicate(); });
  timer.run(TickPhase::flush, [&] { net_.flush(); });
  timer.run(TickPhase::publish, [&] { publish(now); });
  monitor_.end_tick(timer, stopping_ ? ops::ServiceState::stopping : ops::ServiceState::open);
}

void PlaybackServer::publish(Seconds now) {
  event_log_.record(playback_.viewers(), net_, now);
  monitor_.note_events();
  net_.clear_events();
  if (const auto ticket = monitor_.channels().commands.take()) {
    ticket->result = {http::conflict, "this server plays a recording, and takes no commands"};
    ticket->done = true;
  }
}

void PlaybackServer::begin_stop() {
  stopping_ = true;
  net_.shut_down();
}

}  // namespace tallyho::runtime
