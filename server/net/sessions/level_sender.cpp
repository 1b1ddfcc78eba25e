#include "server/net/sessions/level_sender.hpp"

#include "protocol/codec/server/level_packer.hpp"
#include "server/game/modes/farm/farm.hpp"
#include "shared/util/error.hpp"

namespace tallyho::net {
namespace {

/// For all clients together, so that a map change does not make the tick late.
constexpr int chunks_per_tick = 8;
/// ENet's window: queueing more would only use memory.
constexpr std::size_t max_level_backlog_bytes = 65536;

SharedPackage make_package(const Geometry& geometry, const Surfaces* surfaces) {
  Bytes bytes = protocol::pack_level(geometry, surfaces);
  const protocol::LevelHash hash = crypto::sha256(bytes);
  return std::make_shared<const LevelPackage>(
      LevelPackage{std::move(bytes), hash, protocol::is_plain_to_simulation_1(geometry)});
}

bool can_take_chunk(const Session* session) {
  return session != nullptr && session->level_sent &&
         *session->level_sent < session->package->bytes.size() &&
         session->link.peer().backlog_bytes() < max_level_backlog_bytes;
}

}  // namespace

SharedPackage package_level(const game::Arena& arena) {
  try {
    return make_package(arena.world.geometry(), &arena.level.surfaces);
  } catch (const InputError& error) {
    throw InputError(arena.level.file, 0, error.what());
  }
}

void LevelSender::change(const game::MatchView& match, SharedPackage package) {
  const std::span<const Coop> coops = game::coops_in_play(match);
  arena_ = match.arena();
  offer_ = {.epoch = static_cast<protocol::Epoch>(offer_.epoch + 1),
            .name = arena_->level.name,
            .coops = {coops.begin(), coops.end()},
            .mode = std::string(match.ruleset().mode_name()),
            .gravity = arena_->sim.movement.gravity};
  package_ = std::move(package);
}

void LevelSender::withdraw(Session& session, Seconds now) {
  session.package.reset();
  session.level_sent.reset();
  session.level_deadline = now + limits::level_stall_time;
  session.has_level = false;
  session.stream.reset();
}

bool LevelSender::offer(Session& session) const {
  assert(!session.package);
  if (session.newest_simulation() > 1 || package_->suits_simulation_1) {
    session.package = package_;
  } else {
    auto& older = package_->for_simulation_1;
    try {
      if (!older.valid()) {
        older = std::async(std::launch::async, [arena = arena_] {
          return make_package(protocol::geometry_for_simulation_1(arena->world.geometry()),
                              nullptr);
        });
      }
      if (older.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return true;
      session.package = older.get();
    } catch (const std::exception&) {
      return false;
    }
  }
  protocol::LevelOffer offer = offer_;
  offer.hash = session.package->hash;
  offer.size = session.package->bytes.size();
  session.send(offer);
  return true;
}

void LevelSender::send_chunks(const Sessions& sessions, Seconds now) {
  // One who waits only for us has not stalled.
  for (const auto& session : sessions) {
    if (can_take_chunk(session.get())) session->level_deadline = now + limits::level_stall_time;
  }
  int budget = chunks_per_tick;
  for (std::size_t skipped = 0; budget > 0 && skipped < sessions.size();) {
    last_served_ = (last_served_ + 1) % sessions.size();
    Session* session = sessions[last_served_].get();
    if (!can_take_chunk(session)) {
      ++skipped;
      continue;
    }
    const ByteView rest = ByteView(session->package->bytes).subspan(*session->level_sent);
    const ByteView chunk = rest.first(std::min(protocol::max_chunk_bytes, rest.size()));
    session->send(protocol::LevelChunk{epoch(), Bytes(chunk.begin(), chunk.end())});
    *session->level_sent += chunk.size();
    --budget;
    skipped = 0;
  }
}

}  // namespace tallyho::net
