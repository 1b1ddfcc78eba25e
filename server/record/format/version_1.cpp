// Numbers are little-endian, and an enum is a byte. A text or a list starts with a u32 count, an
// optional value with a byte of 0 or 1, and a variant with a byte that is its index. A struct is
// its parts, in the order of its `fields`.
#include "server/record/format/version_1.hpp"

#include <cstring>

#include "server/record/fields.hpp"
#include "server/record/limits.hpp"

namespace tallyho::record {

auto fields(Is<Input> auto& value) {
  auto& [forward, right, yaw, pitch, buttons] = value;
  return std::tie(forward, right, yaw, pitch, buttons);
}

auto fields(Is<game::UserCommand> auto& value) {
  auto& [slot, input, rewind, filler, aim, age, has_earlier_settings] = value;
  return std::tie(slot, input, rewind, filler);
}

auto fields(Is<Start> auto& value) {
  auto& [build, map, tick_rate, tick, utc, seed, settings, simulation_version, ruleset] = value;
  return std::tie(build, map, tick_rate, tick, utc, seed, settings);
}

auto fields(Is<Anchor> auto& value) {
  auto& [tick, utc] = value;
  return std::tie(tick, utc);
}

auto fields(Is<TickRecord> auto& value) {
  auto& [commands, hash] = value;
  return std::tie(commands, hash);
}

auto fields(Is<Arrival> auto& value) {
  auto& [slot, name, account, team, player_class, first_aid_xp, bot] = value;
  return std::tie(slot, name, account, team, player_class, first_aid_xp);
}

auto fields(Is<Departure> auto& value) {
  auto& [slot] = value;
  return std::tie(slot);
}

auto fields(Is<View> auto& value) {
  auto& [slot, team, player_class, life, health, round_trip_ms, score, position, velocity] = value;
  return std::tie(slot, team, player_class, life, health, round_trip_ms, score, position, velocity);
}

auto fields(Is<Overruled> auto& value) {
  auto& [slot, cause] = value;
  return std::tie(slot, cause);
}

auto fields(Is<Note> auto& value) {
  auto& [text] = value;
  return std::tie(text);
}

auto fields(Is<End> auto&) { return std::tie(); }

auto fields(Is<LevelBytes> auto& value) {
  auto& [bytes] = value;
  return std::tie(bytes);
}

auto fields(Is<CommandBytes> auto& value) {
  auto& [bytes] = value;
  return std::tie(bytes);
}

auto fields(Is<game::JoinInfo> auto& value) {
  auto& [name, team, player_class, progress, bot] = value;
  return std::tie(name, team, player_class, progress.xp[0]);
}

/// Its commands are in a TickRecord.
auto fields(Is<game::command::Step> auto&) { return std::tie(); }

auto fields(Is<game::command::Join> auto& value) {
  auto& [slot, join_info] = value;
  return std::tie(slot, join_info);
}

auto fields(Is<game::command::Resume> auto& value) {
  auto& [slot, join_info, former] = value;
  return std::tie(slot, join_info, former);
}

auto fields(Is<game::command::Leave> auto& value) {
  auto& [slot] = value;
  return std::tie(slot);
}

auto fields(Is<game::command::Choose> auto& value) {
  auto& [slot, team, player_class] = value;
  return std::tie(slot, team, player_class);
}

auto fields(Is<game::command::Place> auto& value) {
  auto& [slot, position, velocity, health] = value;
  return std::tie(slot, position, velocity, health);
}

auto fields(Is<game::command::Say> auto& value) {
  auto& [speaker, text, team_only] = value;
  return std::tie(speaker, text, team_only);
}

auto fields(Is<game::command::Restore> auto& value) {
  auto& [slot, progress] = value;
  return std::tie(slot, progress.xp[0]);
}

// Version 1 has neither of these.
auto fields(Is<game::command::Message> auto&) { return std::tie(); }
auto fields(Is<game::command::ChangeSettings> auto&) { return std::tie(); }

auto fields(Is<game::command::Ready> auto& value) {
  auto& [slot] = value;
  return std::tie(slot);
}

/// Its arena is the file's own.
auto fields(Is<game::command::ChangeArena> auto& value) {
  auto& [arena, tick, seed, joins, players, ruleset, settings] = value;
  return std::tie(tick, seed, joins, players);
}

auto fields(Is<Coop> auto& value) {
  auto& [team, bounds, placed] = value;
  return std::tie(team, bounds);
}

auto fields(Is<level::Marker> auto& value) {
  auto& [position, yaw, line] = value;
  return std::tie(position, yaw, line);
}

/// Its brushes are packed apart, and what is only for messages is left out.
auto fields(Is<level::Level> auto& value) {
  return std::tie(value.name, value.bounds, value.spawns, value.coops, value.foxes, value.chickens,
                  value.dens);
}

namespace version_1 {
namespace {

/// Trusts none of what it reads. Throws InputError with the cause.
class Decoder {
 public:
  explicit Decoder(ByteView bytes) : rest_(bytes) {}

  ByteView rest() const { return rest_; }

  template <typename... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }

  template <typename Value>
  Value read() {
    Value value{};
    get(value);
    return value;
  }

 private:
  ByteView take(std::size_t count) {
    require(count <= rest_.size(), "a record stops short");
    return std::exchange(rest_, rest_.subspan(count)).first(count);
  }

  template <typename Number>
  Number number() {
    Number value;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  std::uint8_t choice(std::size_t count) {
    const auto index = number<std::uint8_t>();
    require(index < count, "a value is of no known kind");
    return index;
  }

  template <typename Value>
  void get(Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      value = static_cast<Value>(choice(count_of<Value>));
    } else if constexpr (std::is_integral_v<Value>) {
      value = number<Value>();
    } else {
      std::apply([this](auto&... parts) { (*this)(parts...); }, fields(value));
    }
  }

  void get(bool& value) { value = choice(2) == 1; }

  void get(float& value) { value = checked_number(number<float>()); }
  void get(std::int64_t& time) { time = checked_time(number<std::int64_t>()); }

  void get(ByteView& bytes) { bytes = take(number<std::uint32_t>()); }

  void get(std::string& text) {
    const auto bytes = read<ByteView>();
    require(bytes.size() <= max_text_bytes, "a text is too long");
    text = as_text(bytes);
  }

  template <typename Item>
  void get(std::vector<Item>& items) {
    const auto count = number<std::uint32_t>();
    require(count <= max_list_items && count <= rest_.size(), "a list is too long");
    items.resize(count);
    for (Item& item : items) get(item);
  }

  template <typename Item, std::size_t count>
  void get(std::array<Item, count>& items) {
    for (Item& item : items) get(item);
  }

  template <typename First, typename Second>
  void get(std::pair<First, Second>& pair) {
    (*this)(pair.first, pair.second);
  }

  template <typename Value>
  void get(std::optional<Value>& value) {
    value = read<bool>() ? std::optional(read<Value>()) : std::nullopt;
  }

  template <typename... Kinds>
  void get(std::variant<Kinds...>& value) {
    const std::size_t wanted = choice(sizeof...(Kinds));
    std::size_t index = 0;
    ((index++ == wanted ? get(value.template emplace<Kinds>()) : void()), ...);
  }

  ByteView rest_;
};

using StoredRecord = std::variant<Start, Anchor, TickRecord, Arrival, Departure, View, Overruled,
                                  Note, End, LevelBytes, CommandBytes>;

}  // namespace

Record take_record(ByteView& block) {
  Decoder decoder(block);
  auto record = decoder.read<StoredRecord>();
  block = decoder.rest();
  return std::visit([](auto& kind) { return Record(std::move(kind)); }, record);
}

game::MatchCommand read_command(ByteView bytes) {
  return Decoder(bytes).read<game::MatchCommand>();
}

PackedLevel read_level(ByteView bytes) {
  PackedLevel packed;
  Decoder decode(bytes);
  decode(packed.level, packed.geometry, packed.hazards);
  return packed;
}

}  // namespace version_1
}  // namespace tallyho::record
