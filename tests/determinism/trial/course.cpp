#include "tests/determinism/trial/course.hpp"

#include "server/record/decoder.hpp"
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

Bytes encode_course(const Course& course) {
  Bytes bytes;
  record::encode(bytes, course.geometry, course.spawns);
  return bytes;
}

Course decode_course(ByteView bytes) {
  Course course;
  record::Decoder decode(bytes);
  decode(course.geometry, course.spawns);
  return course;
}

}  // namespace tallyho::test
