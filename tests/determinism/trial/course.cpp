#include "tests/determinism/trial/course.hpp"

#include <cstdlib>
#include <cstring>

#include "server/record/encoder.hpp"

namespace tallyho {

auto fields(record::Is<Plane> auto& value) { return std::tie(value.normal, value.distance); }
auto fields(record::Is<Brush> auto& value) { return std::tie(value.bounds, value.planes); }
auto fields(record::Is<Pad> auto& value) {
  return std::tie(value.volume, value.velocity, value.flight_ms);
}
auto fields(record::Is<Teleporter> auto& value) {
  return std::tie(value.volume, value.destination, value.yaw);
}
auto fields(record::Is<LandingZone> auto& value) { return std::tie(value.bounds, value.weight); }
auto fields(record::Is<Vault> auto& value) { return std::tie(value.trigger, value.zones); }
auto fields(record::Is<Geometry> auto& value) {
  return std::tie(value.solids, value.pads, value.teleporters, value.vaults);
}

}  // namespace tallyho

namespace tallyho::test {
namespace {

/// Reads back what `record::encode` wrote, with no exception, as WebAssembly has none.
template <typename Value>
void read(ByteView& bytes, Value& value) {
  if constexpr (std::is_scalar_v<Value>) {
    if (bytes.size() < sizeof value) std::abort();
    std::memcpy(&value, bytes.data(), sizeof value);
    bytes = bytes.subspan(sizeof value);
  } else if constexpr (requires { value.resize(0); }) {
    std::uint32_t count = 0;
    read(bytes, count);
    value.resize(count);
    for (auto& item : value) read(bytes, item);
  } else if constexpr (requires { value.has_value(); }) {
    bool present = false;
    read(bytes, present);
    if (present) read(bytes, value.emplace());
  } else {
    using record::fields;
    std::apply([&bytes](auto&... parts) { (read(bytes, parts), ...); }, fields(value));
  }
}

}  // namespace

Bytes encode_course(const Course& course) {
  Bytes bytes;
  record::encode(bytes, course.geometry, course.spawns);
  return bytes;
}

Course decode_course(ByteView bytes) {
  Course course;
  read(bytes, course.geometry);
  read(bytes, course.spawns);
  return course;
}

}  // namespace tallyho::test
