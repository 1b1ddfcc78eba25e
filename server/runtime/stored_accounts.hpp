// Authentication, bans and totals, from the profile store.
#pragma once

#include "server/game/match.hpp"
#include "server/net/net_server.hpp"
#include "server/runtime/authenticator.hpp"
#include "server/store/profile_service.hpp"

namespace tallyho::runtime {

/// Joins the network and the match to the profile store: who may come in, what they bring, and
/// what they earn.
class StoredAccounts : public net::Accounts {
 public:
  /// Throws InputError for settings under which nobody could join.
  StoredAccounts(const AuthSettings& settings, store::ProfileService& profiles);

  std::variant<std::string, protocol::Goodbye> identify(const protocol::Hello& hello,
                                                        const crypto::PublicKey& key, Address from,
                                                        const std::string* known_account) override;
  bool needs_password() const override { return authenticator_.needs_password(); }
  bool is_muted(const std::string& account) const override { return profiles_.is_muted(account); }
  void open(Slot slot, const std::string& account, const std::string& name) override;
  void close(Slot slot) override;
  std::optional<game::Progress> progress(Slot slot) const override { return slots_[slot].progress; }

  /// After the settings have changed.
  void refresh() { authenticator_.refresh(); }

  // Before each step.
  /// Takes the totals that have come from the store, and queues the XP that a player is owed.
  void collect_totals(const game::Match& match, game::CommandQueue& commands);
  /// Disconnects those whom a new ban covers, and keeps each session's mute up to date.
  void enforce_bans(net::NetServer& net);

  /// After each step: passes on to the store what the match has counted.
  void store_credits(const game::Match& match);

 private:
  struct SlotAccount {
    std::string account;  ///< empty when the slot is free
    std::string name;
    std::optional<game::Progress> progress;
    std::int64_t uncredited_seconds = 0;
  };

  void credit(Slot slot, const Totals& amounts);
  void count_time(const game::Match& match);

  Authenticator authenticator_;
  store::ProfileService& profiles_;
  std::vector<SlotAccount> slots_{max_slots};
  std::vector<store::Lookup> answers_;
  std::uint64_t bans_version_ = 0;
  store::UnixTime mutes_checked_at_ = 0;
};

/// The file that store.db came from, if it did.
std::optional<std::string> database_file_of(const Config& config);

/// Where the settings say. A URL that came from a file is read again at each reconnection, as its
/// password may have been rotated. Throws as Database does.
store::Database open_database(const Config& config);

}  // namespace tallyho::runtime
