// Admin commands, and the queue that takes them from HTTP and the console to the tick.
#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/store/ban.hpp"
#include "shared/util/http/message.hpp"
#include "shared/util/names.hpp"
#include "shared/util/ticks.hpp"

namespace tallyho::ops {

/// Each name is the last part of a route.
enum class AdminAction : std::uint8_t {
  say,
  kick,
  mute,
  unmute,
  ban,
  unban,
  bans,
  map,
  drain,
  set,
  reload
};

constexpr auto names_of(AdminAction) {
  return std::to_array<std::string_view>(
      {"say", "kick", "mute", "unmute", "ban", "unban", "bans", "map", "drain", "set", "reload"});
}

constexpr int max_ban_minutes = 100 * 365 * 24 * 60;

/// How long a request waits for a command that the tick has taken. Some read levels.
constexpr Seconds max_command_time = 60;

/// What an admin wants done. A field that the action does not take is empty.
struct AdminCommand {
  AdminAction action = AdminAction::say;
  std::string player;  ///< a slot, an account or a name
  std::string target;  ///< of a ban: an account, an address or a range
  std::string text;
  std::string reason;
  std::string map;
  int minutes = 0;       ///< of a ban or a mute; 0 is for good
  bool replace = false;  ///< a ban or a mute that is longer
  std::string key;
  std::string value;

  std::string by;    ///< a token's name, "console" or "SIGHUP"; empty for the token with no name
  std::string from;  ///< the address of a request
};

/// The keys that a `set` or a `reload` has changed, by when each takes effect.
struct ChangedKeys {
  std::vector<std::string> now;
  std::vector<std::string> next_match;
  std::vector<std::string> restart;
};

struct AdminResult {
  http::Status status = http::ok;
  std::string message;
  std::vector<store::Ban> bans;
  ChangedKeys changed;
};

/// From a request's JSON. Throws InputError, naming the field and the cause.
AdminCommand parse_admin_command(AdminAction action, std::string_view body);
/// For one that has succeeded.
std::string result_json(AdminAction action, const AdminResult& result);

/// Takes admin commands to the tick thread, which never waits for it, and their results back.
class AdminQueue {
 public:
  static constexpr std::size_t capacity = 64;

  struct Ticket {
    AdminCommand command;
    AdminResult result;
    std::atomic<bool> taken = false;
    std::atomic<bool> done = false;
  };

  /// Null when the queue is full. Dropping the ticket withdraws the command, so that one whose
  /// sender was told that it failed is not carried out later.
  std::shared_ptr<const Ticket> post(AdminCommand command) {
    const std::lock_guard lock(mutex_);
    if (tickets_.size() == capacity) return nullptr;
    auto ticket = std::make_shared<Ticket>();
    ticket->command = std::move(command);
    tickets_.push_back(ticket);
    return ticket;
  }

  /// On the tick thread, which fills in the result and then sets `done`. Null when none is waiting.
  std::shared_ptr<Ticket> take() {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || tickets_.empty()) return nullptr;
    auto ticket = tickets_.front().lock();
    tickets_.pop_front();
    if (ticket) ticket->taken = true;
    return ticket;
  }

 private:
  std::mutex mutex_;
  std::deque<std::weak_ptr<Ticket>> tickets_;
};

}  // namespace tallyho::ops
