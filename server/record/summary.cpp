#include "server/record/summary.hpp"

#include <map>

#include "server/record/reader.hpp"
#include "shared/input_script/input_script.hpp"
#include "shared/util/text.hpp"

namespace tallyho::record {
namespace {

/// Less than this is the ordinary jitter of a busy machine.
constexpr std::int64_t least_stall_ms = 100;
constexpr std::size_t max_shown_bytes = 512;

std::string shown(std::string_view text) { return plain_line(text, max_shown_bytes); }

class Summariser {
 public:
  Summariser(ByteView file, const Window& window, std::string_view player)
      : reader_(file), window_(window), wanted_(player) {}

  RecordingSummary run() {
    summary_.start = reader_.start();
    summary_.start.build = shown(summary_.start.build);
    summary_.start.map = shown(summary_.start.map);
    summary_.first = summary_.last = reader_.now();
    while (const Record* record = reader_.next()) {
      std::visit([this](const auto& kind) { this->take(kind); }, *record);
      summary_.last = reader_.now();
    }
    for (Slot slot = 0; slot < max_slots; ++slot) take(Departure{slot});
    std::erase_if(summary_.players, [](const PlayerSession& player) { return player.ticks == 0; });
    summary_.cut_off = !reader_.ended();
    return std::move(summary_);
  }

 private:
  /// Whether it is a bot, and then its name; or else its account.
  using Identity = std::pair<bool, std::string>;

  /// A slot whose player is being followed. Its times count the ticks of the window.
  struct TrackedSlot {
    std::size_t player = 0;  ///< in the summary
    Tick settled_at = 0;
    Tick stepped_at = 0;
    InputCounts counts;  ///< since it was settled
    Tick stepped_ticks = 0;
  };

  void take(const Arrival& arrival) {
    require(arrival.slot < max_slots, "a player's slot is out of range");
    take(Departure{arrival.slot});
    Arrival profile = arrival;
    profile.name = shown(arrival.name);
    names_[arrival.slot] = profile.name;
    profile.account = shown(arrival.account);
    if (is_following() && !equal_ignoring_case(profile.name, wanted_) &&
        profile.account != wanted_) {
      return;
    }
    const Identity identity(profile.bot, profile.bot ? profile.name : profile.account);
    auto index = indices_.find(identity);
    if (index == indices_.end()) {
      if (!list(summary_.players, {})) return;
      index = indices_.emplace(identity, summary_.players.size() - 1).first;
    }
    PlayerSession& player = summary_.players[index->second];
    if (player.ticks == 0) player.profile = std::move(profile);
    slots_[arrival.slot] = TrackedSlot{index->second, ticks_, ticks_};
  }

  void take(const Departure& departure) {
    if (TrackedSlot* tracked = tracked_slot(departure.slot)) {
      settle(*tracked);
      slots_[departure.slot].reset();
    }
  }

  void take(const TickRecord& step) {
    if (!in_window()) return;
    ++ticks_;
    for (const game::UserCommand& command : step.commands) {
      TrackedSlot* tracked = tracked_slot(command.slot);
      if (tracked == nullptr) continue;
      ++(command.filler ? tracked->counts.missing : tracked->counts.inputs);
      if (std::exchange(tracked->stepped_at, ticks_) != ticks_) ++tracked->stepped_ticks;
      if (is_following() && std::ssize(summary_.inputs) <= max_script_ticks) {
        summary_.inputs.push_back(command.input);
      }
    }
  }

  void take(const View& view) {
    TrackedSlot* tracked = tracked_slot(view.slot);
    if (tracked == nullptr || !in_window()) return;
    PlayerSession& player = summary_.players[tracked->player];
    player.profile.team = view.team;
    player.profile.player_class = view.player_class;
    player.score = view.score;
    player.max_round_trip_ms = std::max<int>(player.max_round_trip_ms, view.round_trip_ms);
    player.total_round_trip_ms += view.round_trip_ms;
    ++player.views;
    const InputCounts counts = settle(*tracked);
    if (is_following()) list(summary_.samples, {reader_.now(), view, counts});
  }

  void take(const Overruled& overruled) {
    const TrackedSlot* tracked = tracked_slot(overruled.slot);
    if (tracked == nullptr || !in_window()) return;
    ++summary_.players[tracked->player].interventions;
    if (!is_following()) return;
    auto& runs = summary_.interventions;
    if (!runs.empty() && runs.back().cause == overruled.cause &&
        runs.back().at.tick + runs.back().ticks == reader_.now().tick) {
      ++runs.back().ticks;
    } else {
      list(runs, {reader_.now(), overruled.cause});
    }
  }

  void take(const game::ShotReport& shot) {
    if (!is_following() || tracked_slot(shot.slot) == nullptr || !in_window()) return;
    const bool at_player = shot.nearest && shot.nearest->id < max_slots;
    list(summary_.shots, {reader_.now(), shot, at_player ? names_[shot.nearest->id] : ""});
  }

  void take(const Note& note) {
    if (in_window()) list(summary_.notes, {reader_.now(), shown(note.text)});
  }

  void take(const Anchor& anchor) {
    const Timestamp& expected = summary_.last;
    const bool touches_window =
        expected.*window_.clock <= window_.to && reader_.now().*window_.clock >= window_.from;
    if (touches_window && anchor.utc - expected.utc >= least_stall_ms) {
      list(summary_.stalls, {reader_.now(), anchor.utc - expected.utc});
    }
  }

  void take(const auto& /*what only verify needs*/) {}

  /// Adds the slot's time since the last call to its player, and returns the counts of that time.
  InputCounts settle(TrackedSlot& tracked) {
    const Tick ticks = ticks_ - std::exchange(tracked.settled_at, ticks_);
    InputCounts counts = std::exchange(tracked.counts, {});
    counts.late_ticks = ticks - std::exchange(tracked.stepped_ticks, 0);
    PlayerSession& player = summary_.players[tracked.player];
    // A bot that takes no step is resting.
    if (player.profile.bot) counts.late_ticks = 0;
    player.ticks += ticks;
    player.counts.inputs += counts.inputs;
    player.counts.missing += counts.missing;
    player.counts.late_ticks += counts.late_ticks;
    return counts;
  }

  template <typename Item>
  bool list(std::vector<Item>& items, Item item) {
    const bool has_room = items.size() < max_summary_items;
    if (has_room) items.push_back(std::move(item));
    summary_.lists_cut_short = summary_.lists_cut_short || !has_room;
    return has_room;
  }

  TrackedSlot* tracked_slot(Slot slot) {
    if (slot >= max_slots) return nullptr;
    std::optional<TrackedSlot>& tracked = slots_[slot];
    return tracked ? &*tracked : nullptr;
  }

  bool in_window() const { return window_.contains(reader_.now()); }
  bool is_following() const { return !wanted_.empty(); }

  Reader reader_;
  Window window_;
  std::string_view wanted_;
  RecordingSummary summary_;
  Tick ticks_ = 0;  ///< of the window so far
  std::vector<std::optional<TrackedSlot>> slots_{max_slots};
  std::vector<std::string> names_{max_slots};  ///< of everybody, by slot
  std::map<Identity, std::size_t> indices_;    ///< in the summary
};

}  // namespace

RecordingSummary summarise(ByteView file, const Window& window, std::string_view player) {
  return Summariser(file, window, player).run();
}

ClassTable classes_of(const Start& start) {
  SimSettings settings;
  SettingTable table;
  describe(table, settings);
  for (const auto& [key, value] : start.settings) {
    if (!table.declare(key)) break;
  }
  return settings.classes;
}

}  // namespace tallyho::record
