#include "server/net/sessions/level_sender.hpp"

#include "protocol/codec/server/level_packer.hpp"
#include "shared/util/error.hpp"

namespace tallyho::net {
namespace {

/// For all clients together, so that a map change does not make the tick late.
constexpr int chunks_per_tick = 8;
/// ENet's window: queueing more would only use memory.
constexpr std::size_t max_level_backlog_bytes = 65536;

}  // namespace

SharedPackage package_level(const game::Arena& arena) {
  try {
    Bytes bytes = protocol::pack_level(arena.world.geometry(), &arena.level.surfaces);
    const protocol::LevelHash hash = crypto::sha256(bytes);
    return std::make_shared<const LevelPackage>(LevelPackage{std::move(bytes), hash});
  } catch (const InputError& error) {
    throw InputError(arena.level.file, 0, error.what());
  }
}

void LevelSender::change(const game::Arena& arena, SharedPackage package) {
  offer_ = {.epoch = static_cast<protocol::Epoch>(offer_.epoch + 1),
            .name = arena.level.name,
            .hash = package->hash,
            .size = package->bytes.size(),
            .coops = arena.level.coops};
  package_ = std::move(package);
}

void LevelSender::offer(Session& session, Seconds now) const {
  session.level_sent.reset();
  session.level_deadline = now + limits::level_stall_time;
  session.has_level = false;
  session.stream.reset();
  session.send(offer_);
}

bool LevelSender::can_take_chunk(const Session* session) const {
  return session != nullptr && session->level_sent &&
         *session->level_sent < package_->bytes.size() &&
         session->link.peer().backlog_bytes() < max_level_backlog_bytes;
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
    const ByteView rest = ByteView(package_->bytes).subspan(*session->level_sent);
    const ByteView chunk = rest.first(std::min(protocol::max_chunk_bytes, rest.size()));
    session->send(protocol::LevelChunk{epoch(), Bytes(chunk.begin(), chunk.end())});
    *session->level_sent += chunk.size();
    --budget;
    skipped = 0;
  }
}

}  // namespace tallyho::net
