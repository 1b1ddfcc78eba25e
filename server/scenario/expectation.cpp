#include "server/scenario/expectation.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "shared/sim/enums.hpp"
#include "shared/util/ticks.hpp"

namespace tallyho::scenario {
namespace {

using Json = nlohmann::json;

constexpr Range<double> any_number{-1e15, 1e15};

Json scalar_of(const Field& field) {
  if (field.node.is_string()) return field.text();
  if (const auto* flag = field.node.as_boolean()) return flag->get();
  if (const auto* whole = field.node.as_integer()) return whole->get();
  if (!field.node.is_number()) field.fail("expected a number, text in quotes, true or false");
  return field.number(any_number);
}

Json event_pattern_of(const Field& field) {
  if (field.node.is_string()) return {{"type", name_of(field.choice<EventType>())}};
  Json pattern{{"type", name_of(field.at("type").choice<EventType>())}};
  for (const auto& [name, value] : *field.node.as_table()) {
    if (!equal_ignoring_case(name.str(), "type"))
      pattern[to_lower(name.str())] = scalar_of({name.str(), value});
  }
  return pattern;
}

/// In a list, a step is an item's name or its number from 0, x, y or z, or count.
std::optional<Json> follow(const Json& from, std::string_view step) {
  if (from.is_object()) {
    const auto found = from.find(step);
    return found != from.end() ? std::optional(*found) : std::nullopt;
  }
  if (!from.is_array()) return std::nullopt;
  for (const Json& item : from) {
    if (item.is_object() && item.value("name", "") == step) return std::optional(item);
  }
  if (step == "count") return std::optional<Json>(from.size());
  const std::size_t axis = step.size() == 1 ? std::string_view("xyz").find(step) : from.size();
  const auto index = static_cast<std::size_t>(parse_integer(step).value_or(axis));
  return index < from.size() ? std::optional(from[index]) : std::nullopt;
}

}  // namespace

Expectation::Expectation(const Field& entry, int tick_rate, int ticks)
    : line_(entry.line()), tick_(ticks) {
  entry.allow_only({"seconds", "value", "event", "is", "at_least", "at_most"});
  if (const auto seconds = entry.find("seconds")) {
    tick_ =
        to_ticks(static_cast<int>(std::lround(seconds->number({0.001, 3600}) * 1000)), tick_rate);
    if (tick_ > ticks) seconds->fail("the scenario is over by then");
  }
  if (const auto field = entry.find("is")) equal_to_.emplace(scalar_of(*field));
  if (const auto field = entry.find("at_least")) at_least_ = field->number(any_number);
  if (const auto field = entry.find("at_most")) at_most_ = field->number(any_number);
  const bool has_condition = equal_to_ || at_least_ || at_most_;

  const auto event = entry.find("event");
  if (event.has_value() == entry.find("value").has_value())
    entry.fail("it needs either a value or an event");
  if (event) {
    event_ = event_pattern_of(*event);
    if (!has_condition) at_least_ = 1;
  } else {
    path_ = entry.at("value").text();
    if (!has_condition) entry.fail("a value needs is, at_least or at_most");
  }
}

std::optional<std::string> Expectation::check(const Json& output) {
  const auto is_wanted = [this](const Json& event) {
    const auto fields = event_.items();
    return std::all_of(fields.begin(), fields.end(), [&](const auto& field) {
      return event.value(field.key(), Json()) == field.value();
    });
  };
  if (!event_.is_null())
    events_seen_ += static_cast<int>(std::ranges::count_if(output.at("events"), is_wanted));
  if (output.at("tick") != tick_) return std::nullopt;

  std::optional<Json> found(std::in_place, event_.is_null() ? output : Json(events_seen_));
  for (const std::string_view step : split(path_, ".")) {
    found = follow(*found, step);
    if (!found) return fmt::format("at tick {}, {} has no {}", tick_, quote(path_), quote(step));
  }
  if (is_met_by(*found)) return std::nullopt;
  const std::string subject = event_.is_null() ? path_ : "the count of " + event_.dump();
  return fmt::format("at tick {}, {} is {}, but should be {}", tick_, subject, found->dump(),
                     wanted());
}

bool Expectation::is_met_by(const Json& found) const {
  if ((at_least_ || at_most_) && !found.is_number()) return false;
  return (!equal_to_ || found == *equal_to_) && (!at_least_ || found >= *at_least_) &&
         (!at_most_ || found <= *at_most_);
}

std::string Expectation::wanted() const {
  if (equal_to_) return equal_to_->dump();
  if (at_least_ && at_most_) return fmt::format("{} to {}", *at_least_, *at_most_);
  return at_least_ ? fmt::format("at least {}", *at_least_) : fmt::format("at most {}", *at_most_);
}

}  // namespace tallyho::scenario
