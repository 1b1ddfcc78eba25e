#include "server/net/replication/byte_budget.hpp"

#include <algorithm>

#include "protocol/transport/link.hpp"

namespace tallyho::net {
namespace {

/// What a snapshot of nothing takes, and what is always allowed beyond that.
constexpr float empty_snapshot_bytes = 64;
constexpr float least_spare_bytes_per_second = 4000;
/// So that with its bulletins a client gets a datagram's worth for each snapshot, and no more.
constexpr float most_bytes_per_snapshot = protocol::max_datagram_bytes - 10;

constexpr float most_tokens = 2 * protocol::max_datagram_bytes;
constexpr float most_debt_seconds = 0.5F;
constexpr float load_smoothing = 1.0F / 16;

/// The least delay of two windows running is taken, which leaves out most jitter.
constexpr int window_ms = 80;
constexpr int least_window = 4;
/// Of a queue. A delay is known only to within a snapshot, so that is allowed on top.
constexpr int tolerated_ms = 12;
/// So is this much of the mean fall from one window to the next.
constexpr float jitter_factor = 4;
constexpr float jitter_smoothing = 1.0F / 16;
constexpr int settling_windows = 12;
/// A route that has grown longer is taken for a queue for one or two of these.
constexpr int period_seconds = 8;

constexpr float cut = 0.75F;
constexpr float growth = 1.015F;
/// Up to where the first of the last run of cuts left it. The rest only emptied the queue.
constexpr float recovery = 1.08F;

/// A link with no queue to speak of drops what is too much. A radio link does that at any rate, so
/// loss alone takes the rate only so far down.
constexpr float congested_loss = 0.15F;
constexpr float least_bytes_per_second_for_loss = 30000;

}  // namespace

ByteBudget::ByteBudget(int max_bytes_per_second, int snapshot_rate)
    : snapshot_rate_(snapshot_rate),
      least_rate_(empty_snapshot_bytes +
                  least_spare_bytes_per_second / static_cast<float>(snapshot_rate)),
      most_rate_(std::max(least_rate_, std::min(static_cast<float>(max_bytes_per_second) /
                                                    static_cast<float>(snapshot_rate),
                                                most_bytes_per_snapshot))),
      rate_(most_rate_) {}

void ByteBudget::update(std::uint64_t bytes_sent, SnapshotLog& log) {
  const auto spent = static_cast<float>(bytes_sent - bytes_sent_.value_or(bytes_sent));
  bytes_sent_ = bytes_sent;
  const float most_debt = rate_ * static_cast<float>(snapshot_rate_) * most_debt_seconds;
  // What has been saved goes out at once, and so is little on a link that is slow.
  const float most_saved = rate_ < most_rate_ ? 1.5F * rate_ : most_tokens;
  tokens_ = std::clamp(tokens_ - spent + rate_, -most_debt, most_saved);
  window_bytes_ += spent;
  mean_spent_ += (std::min(spent, most_tokens) - mean_spent_) * load_smoothing;
  wait_ = std::max(wait_ - 1, 0);
  if (++period_age_ == period_seconds * snapshot_rate_) {
    least_delays_ = {INT32_MAX, least_delays_[0]};
    period_age_ = 0;
  }
  if (++window_age_ >= std::max(least_window, window_ms * snapshot_rate_ / 1000)) end_window(log);
}

void ByteBudget::end_window(SnapshotLog& log) {
  const float used =
      std::exchange(window_bytes_, 0) / static_cast<float>(std::exchange(window_age_, 0));
  const std::optional<int> delay = log.take_least_delay();
  if (!delay) return;
  least_delays_[0] = std::min(least_delays_[0], *delay);
  const int before = std::exchange(last_delay_, *delay);
  const int queued = std::min(*delay, before) - std::min(least_delays_[0], least_delays_[1]);
  const int tolerated =
      1 + tolerated_ms * snapshot_rate_ / 1000 + static_cast<int>(jitter_factor * jitter_);
  const bool has_queue = queued > tolerated;
  const bool is_draining = *delay < before;
  // Only jitter makes a delay fall, unless there has been a cut.
  if (rate_ >= most_rate_ || ++windows_since_cut_ > settling_windows)
    jitter_ += (static_cast<float>(std::max(before - *delay, 0)) - jitter_) * jitter_smoothing;
  const bool drops = log.loss() > congested_loss &&
                     rate_ * static_cast<float>(snapshot_rate_) > least_bytes_per_second_for_loss;
  if (!has_queue && !drops) {
    was_clear_ = true;
    rate_ = std::min(rate_ * (rate_ < recovered_rate_ ? recovery : growth), most_rate_);
  } else if (wait_ == 0 && !is_draining) {
    const float from = has_queue ? std::min(rate_, used) : rate_;
    rate_ = std::max(from * cut, least_rate_);
    if (std::exchange(was_clear_, false)) recovered_rate_ = rate_;
    wait_ = *delay;
    windows_since_cut_ = 0;
  }
}

std::size_t ByteBudget::allowance() const {
  return static_cast<std::size_t>(std::max(tokens_ - protocol::Link::packet_overhead, 0.0F));
}

}  // namespace tallyho::net
