#include "server/net/sessions/level_sender.hpp"

#include "protocol/codec/level_package.hpp"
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
    Bytes bytes = protocol::pack_level(arena.world.geometry());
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
  session.level_deadline = now + limits::level_time;
  session.has_level = false;
  session.stream.reset();
  session.send(offer_);
}

void LevelSender::send_chunks(const Sessions& sessions) const {
  const ByteView bytes = package_->bytes;
  int budget = chunks_per_tick;
  for (const auto& session : sessions) {
    if (!session || !session->level_sent) continue;
    std::size_t& sent = *session->level_sent;
    while (sent < bytes.size() && session->link.backlog_bytes() < max_level_backlog_bytes) {
      if (budget-- == 0) return;
      const ByteView chunk =
          bytes.subspan(sent, std::min(protocol::max_chunk_bytes, bytes.size() - sent));
      session->send(protocol::LevelChunk{epoch(), Bytes(chunk.begin(), chunk.end())});
      sent += chunk.size();
    }
  }
}

}  // namespace tallyho::net
