// Reads a recording's values from bytes.
#pragma once

#include <cstring>

#include "server/record/fields.hpp"
#include "server/record/limits.hpp"
#include "shared/util/error.hpp"

namespace tallyho::record {

/// Throws InputError with the cause.
inline void require(bool condition, const char* cause) {
  if (!condition) throw InputError(cause);
}

/// Reads what an Encoder wrote, and trusts none of it. Throws InputError with the cause.
class Decoder {
 public:
  explicit Decoder(ByteView bytes = {}) : rest_(bytes) {}

  bool done() const { return rest_.empty(); }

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
  /// Sums and products of numbers within these cannot overflow.
  static constexpr float max_magnitude = 4 * world_extent;
  static constexpr std::int64_t max_time = std::int64_t{1} << 48;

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

  void get(float& value) {
    value = number<float>();
    require(std::abs(value) <= max_magnitude, "a number is out of range");
  }

  void get(std::int64_t& time) {
    time = number<std::int64_t>();
    require(time >= 0 && time <= max_time, "a time is out of range");
  }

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

}  // namespace tallyho::record
