// Turns values into bytes, to hash them.
#pragma once

#include <bit>

#include "server/record/fields.hpp"
#include "shared/util/bytes.hpp"

namespace tallyho::record {

static_assert(std::endian::native == std::endian::little);

/// Takes values apart, and gives each piece to `Sink` as bytes.
template <typename Sink>
class Encoder {
 public:
  explicit Encoder(Sink sink) : sink_(sink) {}

  template <typename... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }

 private:
  template <typename Value>
  void put(const Value& value) {
    if constexpr (std::is_arithmetic_v<Value> || std::is_enum_v<Value>) {
      sink_(std::bit_cast<std::array<std::uint8_t, sizeof value>>(value));
    } else {
      std::apply([this](auto&... parts) { (*this)(parts...); }, fields(value));
    }
  }

  void put(ByteView bytes) {
    put(static_cast<std::uint32_t>(bytes.size()));
    sink_(bytes);
  }

  void put(const std::string& text) { put(as_bytes(text)); }

  template <typename Item>
  void put(const std::vector<Item>& items) {
    put(static_cast<std::uint32_t>(items.size()));
    for (const Item& item : items) put(item);
  }

  template <typename Item, std::size_t count>
  void put(const std::array<Item, count>& items) {
    for (const Item& item : items) put(item);
  }

  template <typename Value>
  void put(const std::optional<Value>& value) {
    put(value.has_value());
    if (value) put(*value);
  }

  Sink sink_;
};

/// Appends the values to `out`.
template <typename... Values>
void encode(Bytes& out, const Values&... values) {
  Encoder([&out](ByteView piece) {
    for (const std::uint8_t byte : piece) out.push_back(byte);
  })(values...);
}

}  // namespace tallyho::record
