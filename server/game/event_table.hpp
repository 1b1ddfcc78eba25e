// What becomes of each type of event: who is sent it, and how the log, the live view and a
// scenario's output show it.
#pragma once

#include <string_view>

#include "shared/sim/match/event.hpp"

namespace tallyho::game {

enum class Audience : std::uint8_t {
  nobody,
  those_involved,  ///< the actor and the target
  team,
  within_earshot,  ///< of the actor or of the event's position, but not the actor
  everyone,
  addressee,  ///< the target if there is one, and else everyone
};

/// A line with placeholders, or a function that picks one for each event. Empty is no line.
class EventLine {
 public:
  using Pick = const char* (*)(const Event&);

  constexpr EventLine(const char* pattern = "") : pattern_(pattern) {}
  constexpr EventLine(Pick pick) : pick_(pick) {}

  std::string_view pattern_for(const Event& event) const {
    return pick_ != nullptr ? pick_(event) : pattern_;
  }

 private:
  const char* pattern_ = "";
  Pick pick_ = nullptr;
};

struct EventRow {
  EventType type = EventType::joined;
  Audience audience = Audience::nobody;
  /// Takes {actor} and {target} (a slot and a name), {actor_id}, {target_id}, {team}, {value},
  /// {text} (in quotes), {skill}, {red_score} and {blue_score}.
  EventLine log;
  /// For the live view. Takes {actor}, {target}, {team}, {value}, {skill}, {text}, {name} (the
  /// text, in the team's colour), {fox} and {server}.
  EventLine feed;
  // For a scenario's output.
  std::string_view value_name;
  bool has_position = false;
  bool has_velocity = false;
  bool has_weapon = false;
  bool in_scenarios = true;
  bool has_skill = false;
  bool has_text = false;
  /// For `within_earshot`: the share of that distance over which it is heard.
  float loudness = 0.5F;
  /// Its position is its target's, and so is only rough for those from whom that is withheld.
  bool locates_target = false;
};

/// A type with no row of its own is sent to nobody, and shown nowhere.
const EventRow& row_of(EventType type);

}  // namespace tallyho::game
