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

class Surveyor {
 public:
  Surveyor(ByteView file, const Window& window, std::string_view player)
      : reader_(file), window_(window), wanted_(player) {}

  Survey run() {
    survey_.start = reader_.start();
    survey_.start.build = shown(survey_.start.build);
    survey_.start.map = shown(survey_.start.map);
    survey_.first = survey_.last = reader_.now();
    while (const Record* record = reader_.next()) {
      std::visit([this](const auto& kind) { this->take(kind); }, *record);
      survey_.last = reader_.now();
    }
    for (Slot slot = 0; slot < max_slots; ++slot) take(Departure{slot});
    std::erase_if(survey_.players, [](const Attendance& player) { return player.ticks == 0; });
    survey_.cut_off = !reader_.ended();
    return std::move(survey_);
  }

 private:
  /// A slot whose player is being followed. Its times count the ticks of the window.
  struct Seat {
    std::size_t player = 0;  ///< in the survey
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
    profile.account = shown(arrival.account);
    if (is_following() && !equal_ignoring_case(profile.name, wanted_) &&
        profile.account != wanted_) {
      return;
    }
    auto place = places_.find(profile.account);
    if (place == places_.end()) {
      if (!list(survey_.players, {})) return;
      place = places_.emplace(profile.account, survey_.players.size() - 1).first;
    }
    Attendance& player = survey_.players[place->second];
    if (player.ticks == 0) player.profile = std::move(profile);
    seats_[arrival.slot] = Seat{place->second, ticks_, ticks_};
  }

  void take(const Departure& departure) {
    if (Seat* seat = seat_of(departure.slot)) {
      settle(*seat);
      seats_[departure.slot].reset();
    }
  }

  void take(const Step& step) {
    if (!in_window()) return;
    ++ticks_;
    for (const game::Command& command : step.commands) {
      Seat* seat = seat_of(command.slot);
      if (seat == nullptr) continue;
      ++(command.filler ? seat->counts.missing : seat->counts.inputs);
      if (std::exchange(seat->stepped_at, ticks_) != ticks_) ++seat->stepped_ticks;
      if (is_following() && std::ssize(survey_.inputs) <= max_script_ticks) {
        survey_.inputs.push_back(command.input);
      }
    }
  }

  void take(const View& view) {
    Seat* seat = seat_of(view.slot);
    if (seat == nullptr || !in_window()) return;
    Attendance& player = survey_.players[seat->player];
    player.profile.team = view.team;
    player.profile.player_class = view.player_class;
    player.score = view.score;
    player.max_round_trip_ms = std::max<int>(player.max_round_trip_ms, view.round_trip_ms);
    player.total_round_trip_ms += view.round_trip_ms;
    ++player.views;
    const InputCounts counts = settle(*seat);
    if (is_following()) list(survey_.samples, {reader_.now(), view, counts});
  }

  void take(const Overruled& overruled) {
    const Seat* seat = seat_of(overruled.slot);
    if (seat == nullptr || !in_window()) return;
    ++survey_.players[seat->player].interventions;
    if (!is_following()) return;
    auto& runs = survey_.interventions;
    if (!runs.empty() && runs.back().cause == overruled.cause &&
        runs.back().at.tick + runs.back().ticks == reader_.now().tick) {
      ++runs.back().ticks;
    } else {
      list(runs, {reader_.now(), overruled.cause});
    }
  }

  void take(const Note& note) {
    if (in_window()) list(survey_.notes, {reader_.now(), shown(note.text)});
  }

  void take(const Anchor& anchor) {
    const Moment& expected = survey_.last;
    const bool touches_window =
        expected.*window_.clock <= window_.to && reader_.now().*window_.clock >= window_.from;
    if (touches_window && anchor.utc - expected.utc >= least_stall_ms) {
      list(survey_.stalls, {reader_.now(), anchor.utc - expected.utc});
    }
  }

  void take(const auto& /*what only verify needs*/) {}

  /// Adds the seat's time since the last call to its player, and returns the counts of that time.
  InputCounts settle(Seat& seat) {
    const Tick ticks = ticks_ - std::exchange(seat.settled_at, ticks_);
    InputCounts counts = std::exchange(seat.counts, {});
    counts.late_ticks = ticks - std::exchange(seat.stepped_ticks, 0);
    Attendance& player = survey_.players[seat.player];
    player.ticks += ticks;
    player.counts.inputs += counts.inputs;
    player.counts.missing += counts.missing;
    player.counts.late_ticks += counts.late_ticks;
    return counts;
  }

  template <typename Item>
  bool list(std::vector<Item>& items, Item item) {
    const bool has_room = items.size() < max_survey_items;
    if (has_room) items.push_back(std::move(item));
    survey_.lists_cut_short = survey_.lists_cut_short || !has_room;
    return has_room;
  }

  Seat* seat_of(Slot slot) {
    if (slot >= max_slots) return nullptr;
    std::optional<Seat>& seat = seats_[slot];
    return seat ? &*seat : nullptr;
  }

  bool in_window() const { return window_.contains(reader_.now()); }
  bool is_following() const { return !wanted_.empty(); }

  Reader reader_;
  Window window_;
  std::string_view wanted_;
  Survey survey_;
  Tick ticks_ = 0;  ///< of the window so far
  std::vector<std::optional<Seat>> seats_{max_slots};
  std::map<std::string, std::size_t> places_;  ///< of each account, in the survey
};

}  // namespace

Survey survey(ByteView file, const Window& window, std::string_view player) {
  return Surveyor(file, window, player).run();
}

}  // namespace tallyho::record
