#include "tests/movement/runner.hpp"

#include <numbers>

#include "shared/sim/collision/brush_builder.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/file.hpp"
#include "tests/support/files.hpp"

namespace tallyho::test {
namespace {

/// The part of a box that lies behind a plane.
Brush cut_box(Vec3d min, Vec3d max, Vec3d normal, Vec3d point) {
  const Vec3d unit = normalized(normal);
  const std::vector<HalfSpace> sides{
      {unit, dot(unit, point)}, {{1, 0, 0}, max.x},   {{0, 1, 0}, max.y},  {{0, 0, 1}, max.z},
      {{-1, 0, 0}, -min.x},     {{0, -1, 0}, -min.y}, {{0, 0, -1}, -min.z}};
  return make_brush(sides).value();
}

}  // namespace

Brush block(Vec3 min, Vec3 max) { return {{min, max}}; }

Brush ground() { return block({-20000, -20000, -64}, {20000, 20000, 0}); }

Geometry yard(std::vector<Brush> solids) {
  solids.push_back(ground());
  return {std::move(solids)};
}

Brush slope(double degrees, double from, double to, Vec3d origin) {
  const double radians = degrees * std::numbers::pi / 180;
  return cut_box(origin + Vec3d{from, -2000, -9000}, origin + Vec3d{to, 2000, 9000},
                 {-std::sin(radians), 0, std::cos(radians)}, origin);
}

Brush wall(Vec3d normal, Vec3d point) {
  const Vec3d reach{4000, 4000, 4000};
  return cut_box(point - reach, point + reach, normal, point);
}

Geometry mesh(const std::function<double(double, double)>& height, int radius, Vec3d origin) {
  constexpr int side = 48;
  const auto corner = [&](double x, double y) { return origin + Vec3d{x, y, height(x, y)}; };
  Geometry geometry;
  auto& [vertices, triangles] = geometry.mesh;
  for (int x = -radius; x < radius; x += side) {
    for (int y = -radius; y < radius; y += side) {
      const auto first = static_cast<std::uint32_t>(vertices.size());
      for (const auto& [u, v] : {std::pair{0, 0}, {side, 0}, {side, side}, {0, side}})
        vertices.push_back(to_float(corner(x + u, y + v)));
      triangles.push_back({first, first + 1, first + 2});
      triangles.push_back({first, first + 2, first + 3});
    }
  }
  return geometry;
}

Input press(Button button, Input input) {
  input.buttons |= bit_of(button);
  return input;
}

Input facing(double yaw_degrees, Input input) {
  input.yaw = from_degrees(yaw_degrees);
  return input;
}

Input next_random_input(Random& random, Input last) {
  const auto any_axis = [&] { return static_cast<std::int8_t>((random.below(3) - 1) * full_axis); };
  if (random.chance(0.05F)) last.forward = random.chance(0.6F) ? full_axis : any_axis();
  if (random.chance(0.05F)) last.right = any_axis();
  if (random.chance(0.05F)) last.yaw = wrap_angle(random.below(65536));
  if (random.chance(0.05F)) last.pitch = wrap_angle(random.below(32768) - quarter_turn);
  if (random.chance(0.04F)) last.buttons ^= bit_of(Button::jump);
  if (random.chance(0.03F)) last.buttons ^= bit_of(Button::crouch);
  if (random.chance(0.003F)) last.buttons ^= bit_of(Button::fly);
  return last;
}

Runner::Runner(Geometry geometry, Vec3 position, Vec3 velocity)
    : world(std::make_shared<World>(std::move(geometry))),
      state{.position = position, .velocity = velocity} {}

AbilitySet Runner::tick(const Input& input) {
  if (!movers) movers.emplace(*world, settings.tick_rate);
  BrushCache cache(*world);
  last = step_among_movers(state, input, settings, cache, *movers, ++now);
  state = last.state;
  return last.fired;
}

bool Runner::in_solid() const {
  std::vector<PlacedMover> placed;
  if (movers) movers->place_all(now, placed);
  return WorldView(*world, placed).is_solid(hull_of(state, settings), state.position);
}

void Runner::run(int ticks, const Input& input) {
  for (int i = 0; i < ticks; ++i) tick(input);
}

int Runner::run_until(const std::function<bool()>& done, const Input& input) {
  for (int ticks = 1; ticks <= 60 * settings.tick_rate; ++ticks) {
    tick(input);
    if (done()) return ticks;
  }
  return -1;
}

int Runner::run_until_landed(const Input& input) {
  return run_until([this] { return state.on_ground; }, input);
}

int Runner::ticks_until_ready(Ability ability) {
  for (int ticks = 1; ticks <= 60 * settings.tick_rate; ++ticks) {
    state.held = 0;
    const Input input = press(settings.abilities[ability].button);
    if (step(state, input, settings, *world).fired.contains(ability)) return ticks;
    tick();
  }
  return -1;
}

void Runner::set(std::string_view assignment) {
  SettingTable table;
  describe(table, settings);
  or_throw(table.assign(assignment));
}

Runner in_the_sky() { return Runner({}, {0, 0, 60000}); }

std::vector<VectorRow> read_vectors(const std::string& name) {
  const std::string text = read_text_file(project_file("tests/vectors/" + name), mebibyte);
  const auto lines = split(text, "\n");
  const auto columns = split(lines.front(), ",");
  std::vector<VectorRow> rows;
  for (const std::string_view line : std::span(lines).subspan(1)) {
    const auto cells = split(line, ",");
    VectorRow& row = rows.emplace_back();
    for (std::size_t i = 0; i < cells.size(); ++i) row.cells.emplace(columns.at(i), cells[i]);
  }
  return rows;
}

}  // namespace tallyho::test
