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
auto fields(record::Is<TriangleMesh> auto& value) {
  return std::tie(value.vertices, value.triangles);
}
auto fields(record::Is<Liquid> auto& value) { return std::tie(value.volume, value.medium); }
auto fields(record::Is<ActuatorLink> auto& value) { return std::tie(value.target, value.delay_ms); }
auto fields(record::Is<Actuator> auto& value) {
  return std::tie(value.kind, value.cycle, value.travel_ms, value.wait_ms, value.starts_active,
                  value.shootable, value.crushes, value.damage, value.triggers, value.links);
}
auto fields(record::Is<Keyframe> auto& value) { return std::tie(value.ms, value.offset); }
auto fields(record::Is<Mover> auto& value) {
  return std::tie(value.actuator, value.solids, value.path);
}

}  // namespace tallyho

namespace tallyho::test {

auto fields(record::Is<Course::Leg> auto& value) { return std::tie(value.name, value.start); }

namespace {

auto farm_of(auto& course) {
  auto& geometry = course.geometry;
  return std::tie(geometry.solids, geometry.pads, geometry.teleporters, geometry.vaults,
                  course.spawns);
}

auto obstacles_of(auto& course) {
  auto& geometry = course.geometry;
  return std::tie(geometry.mesh, geometry.liquids, geometry.ladders, geometry.actuators,
                  geometry.movers, course.obstacles);
}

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
  } else if constexpr (requires { value.fill({}); }) {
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
  std::apply([&bytes](auto&... parts) { record::encode(bytes, parts...); },
             std::tuple_cat(farm_of(course), obstacles_of(course)));
  return bytes;
}

Course decode_course(ByteView bytes) {
  Course course;
  const auto read_all = [&bytes](auto&... parts) { (read(bytes, parts), ...); };
  std::apply(read_all, farm_of(course));
  if (!bytes.empty()) std::apply(read_all, obstacles_of(course));
  return course;
}

}  // namespace tallyho::test
