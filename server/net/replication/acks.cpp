#include "server/net/replication/acks.hpp"

#include <algorithm>

namespace tallyho::net {
namespace {

constexpr std::size_t earlier_acks = 32;
constexpr float loss_smoothing = 1.0F / 128;

}  // namespace

Sequence SnapshotLog::begin_next() {
  ++newest_;
  unanswered_ = std::min(unanswered_ + 1, remembered);
  applied_[newest_ % remembered] = false;
  return newest_;
}

void SnapshotLog::acknowledge(protocol::SnapshotAcks acks) {
  const std::size_t age = static_cast<Sequence>(newest_ - acks.newest);
  if (age >= unanswered_) return;
  // A client applies snapshots in order, so the fate of each one up to its newest is settled.
  const std::uint64_t bits = std::uint64_t{acks.earlier} << 1 | 1;
  for (std::size_t back = 0; back < unanswered_ - age; ++back) {
    const bool applied = back <= earlier_acks && (bits >> back & 1) != 0;
    applied_[(acks.newest - back) % remembered] = applied;
    loss_ += ((applied ? 0.0F : 1.0F) - loss_) * loss_smoothing;
  }
  unanswered_ = age;
  least_delay_ = std::min(least_delay_.value_or(INT32_MAX), static_cast<int>(age));
}

}  // namespace tallyho::net
