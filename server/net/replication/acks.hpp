// Tracks which snapshots a client has acknowledged, and so what it holds.
#pragma once

#include <bitset>
#include <utility>

#include "protocol/codec/inputs.hpp"
#include "server/net/replication/replicas.hpp"

namespace tallyho::net {

using Sequence = std::uint16_t;

/// Numbers one client's snapshots, and knows what became of the recent ones.
class SnapshotLog {
 public:
  enum class Fate : std::uint8_t { in_flight, applied, lost };

  /// Of how many the fate is known. An older one counts as lost.
  static constexpr std::size_t remembered = 512;

  Sequence begin_next();
  void acknowledge(protocol::SnapshotAcks acks);

  Fate fate(Sequence sequence) const {
    const std::size_t age = static_cast<Sequence>(newest_ - sequence);
    if (age >= remembered) return Fate::lost;
    if (applied_[sequence % remembered]) return Fate::applied;
    return age < unanswered_ ? Fate::in_flight : Fate::lost;
  }

  Sequence newest() const { return newest_; }
  /// How many there have been since the newest that was acknowledged.
  int unanswered() const { return static_cast<int>(unanswered_); }

  /// The share of recent snapshots that the client did not apply.
  float loss() const { return loss_; }
  bool is_lossy() const { return loss_ > 0.01F; }

  /// The fewest snapshots by which an acknowledgement has been behind, since the last call.
  std::optional<int> take_least_delay() { return std::exchange(least_delay_, std::nullopt); }

 private:
  Sequence newest_ = 0xFFFF;
  std::size_t unanswered_ = 0;
  float loss_ = 0;
  std::optional<int> least_delay_;
  std::bitset<remembered> applied_;
};

/// Whether a client is known to hold the present version of something.
///
/// A version is sent again and again until a snapshot that carried it is acknowledged. Only the
/// first such snapshot is remembered, or the first since one was lost, so nothing is kept per
/// snapshot and an acknowledgement costs nothing per entity.
class AckedVersion {
 public:
  bool has_arrived(Version version, const SnapshotLog& log) {
    if (version != version_ || state_ == State::unsent) return false;
    if (state_ == State::sent) {
      const SnapshotLog::Fate fate = log.fate(carrier_);
      if (fate == SnapshotLog::Fate::applied) state_ = State::arrived;
      if (fate == SnapshotLog::Fate::lost) state_ = State::unsent;
    }
    return state_ == State::arrived;
  }

  /// The log's newest snapshot carries `version`.
  void note_sent(Version version, const SnapshotLog& log) {
    if (version == version_ && state_ != State::unsent) return;
    version_ = version;
    carrier_ = log.newest();
    state_ = State::sent;
  }

 private:
  enum class State : std::uint8_t { unsent, sent, arrived };

  Version version_ = 0;
  Sequence carrier_ = 0;
  State state_ = State::unsent;
};

/// A small value that goes in every snapshot until the client is known to hold it.
template <typename Value>
class AckedValue {
 public:
  /// What to put in the log's newest snapshot.
  std::optional<Value> to_send(const Value& present, const SnapshotLog& log) {
    if (std::exchange(value_, present) != present) ++version_;
    if (acked_.has_arrived(version_, log)) return std::nullopt;
    acked_.note_sent(version_, log);
    return present;
  }

 private:
  Value value_{};
  Version version_ = 0;
  AckedVersion acked_;
};

}  // namespace tallyho::net
