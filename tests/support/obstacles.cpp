#include "tests/support/obstacles.hpp"

namespace tallyho::test {
namespace {

Box platform_at(Vec3 at) { return Box{{-64, -64, 0}, {64, 64, platform_thickness}}.moved(at); }

void add_block(Geometry& geometry, Vec3 at, Vec3 min, Vec3 max) {
  geometry.solids.push_back({Box{min, max}.moved(at)});
}

/// Four walls around a square.
void add_walls(Geometry& geometry, Vec3 at, float inner, float outer, float height) {
  add_block(geometry, at, {-outer, -outer, 0}, {-inner, outer, height});
  add_block(geometry, at, {inner, -outer, 0}, {outer, outer, height});
  add_block(geometry, at, {-inner, -outer, 0}, {inner, -inner, height});
  add_block(geometry, at, {-inner, inner, 0}, {inner, outer, height});
}

}  // namespace

MoverId add_mover(Geometry& geometry, Actuator actuator, const Box& solid,
                  std::vector<Keyframe> path) {
  actuator.travel_ms = path.back().ms;
  geometry.movers.push_back(
      {static_cast<ActuatorId>(geometry.actuators.size()), {{solid}}, std::move(path)});
  geometry.actuators.push_back(std::move(actuator));
  return static_cast<MoverId>(geometry.movers.size() - 1);
}

MoverId add_lift(Geometry& geometry, Vec3 at) {
  constexpr float top = lift_rise + platform_thickness;
  add_block(geometry, at, {64, -64, 0}, {192, 64, top});
  const Box shaft{{-40, -40, platform_thickness}, {40, 40, top + 8}};
  return add_mover(geometry,
                   {.kind = ActuatorKind::lift, .wait_ms = 1000, .triggers = {{shaft.moved(at)}}},
                   platform_at(at), {{}, {1000, up * lift_rise}});
}

ActuatorId add_door(Geometry& geometry, Vec3 at, bool by_approach) {
  add_block(geometry, at, {-8, -256, 0}, {8, -64, 128});
  add_block(geometry, at, {-8, 64, 0}, {8, 256, 128});
  Actuator actuator{.kind = ActuatorKind::door, .wait_ms = 1000};
  if (by_approach) actuator.triggers = {{Box{{-128, -64, 0}, {128, 64, 128}}.moved(at)}};
  add_mover(geometry, actuator, Box{{-4, 0, 0}, {4, 64, 128}}.moved(at), {{}, {250, {0, 64, 0}}});
  const ActuatorId id = geometry.movers.back().actuator;
  geometry.movers.push_back(
      {id, {{Box{{-4, -64, 0}, {4, 0, 128}}.moved(at)}}, {{}, {250, {0, -64, 0}}}});
  return id;
}

ActuatorId add_button(Geometry& geometry, Vec3 at, ActuatorLink link) {
  const Box post = Box{{-8, -8, 0}, {8, 8, 64}}.moved(at);
  const Actuator actuator{.kind = ActuatorKind::button,
                          .wait_ms = 500,
                          .shootable = true,
                          .triggers = {{post.grown(1)}},
                          .links = {link}};
  return geometry.movers[add_mover(geometry, actuator, post, {{}, {100, up * -4}})].actuator;
}

MoverId add_train(Geometry& geometry, Vec3 at) {
  return add_mover(
      geometry, {.kind = ActuatorKind::train, .cycle = Cycle::loops, .starts_active = true},
      platform_at(at),
      {{}, {1100, {170, 0, 0}}, {2000, {170, 130, 70}}, {3100, {0, 130, 70}}, {4000, {}}});
}

MoverId add_bobbing_platform(Geometry& geometry, Vec3 at) {
  constexpr int pieces = 24;
  std::vector<Keyframe> path;
  for (int i = 0; i <= pieces; ++i)
    path.push_back({i * 3000 / pieces, up * (32 - 32 * cosine(from_degrees(i * 360.0 / pieces)))});
  return add_mover(geometry,
                   {.kind = ActuatorKind::bobbing, .cycle = Cycle::loops, .starts_active = true},
                   platform_at(at), path);
}

MoverId add_crusher(Geometry& geometry, Vec3 at, int damage) {
  const Actuator actuator{.kind = ActuatorKind::train,
                          .cycle = Cycle::loops,
                          .starts_active = true,
                          .crushes = true,
                          .damage = damage};
  return add_mover(geometry, actuator, platform_at(at + up * 96),
                   {{}, {1000, up * -88}, {2000, {}}});
}

void add_pool(Geometry& geometry, Vec3 at, Medium medium) {
  add_walls(geometry, at, 128, 192, bank_height);
  geometry.liquids.push_back({{Box{{-128, -128, 0}, {128, 128, pool_depth}}.moved(at)}, medium});
}

void add_ladder(Geometry& geometry, Vec3 at) {
  add_block(geometry, at, {0, -128, 0}, {192, 128, tower_height});
  geometry.ladders.push_back({Box{{-2, -32, 0}, {0, 32, tower_height}}.moved(at)});
}

void add_stairs(Geometry& geometry, Vec3 at, int count, float rise, float tread) {
  for (int i = 0; i < count; ++i) {
    const auto stair = static_cast<float>(i);
    add_block(geometry, at, {stair * tread, -128, 0},
              {(stair + 1) * tread, 128, (stair + 1) * rise});
  }
}

void add_crevice(Geometry& geometry, Vec3 at, double degrees) {
  const Angle slope = from_degrees(degrees);
  const auto first = static_cast<std::uint32_t>(geometry.mesh.vertices.size());
  for (const float side : {-200.0F, 0.0F, 200.0F}) {
    for (const float y : {-250.0F, 250.0F}) {
      geometry.mesh.vertices.push_back(at +
                                       Vec3{side * cosine(slope), y, std::abs(side) * sine(slope)});
    }
  }
  for (const std::uint32_t corner : {first, first + 2}) {
    geometry.mesh.triangles.push_back({corner, corner + 2, corner + 3});
    geometry.mesh.triangles.push_back({corner, corner + 3, corner + 1});
  }
}

std::vector<Obstacle> add_obstacle_course(Geometry& geometry, Vec3 centre) {
  add_block(geometry, centre, {-832, -832, -64}, {832, 832, 0});
  add_walls(geometry, centre, 768, 832, 2048);
  const auto cell = [centre](float x, float y) { return centre + Vec3{x, y, 0} * 512; };
  const Vec3 before{-150, 0, 1};
  const Vec3 aboard = up * (platform_thickness + 1);

  add_lift(geometry, cell(-1, -1));
  add_train(geometry, cell(0, -1));
  add_bobbing_platform(geometry, cell(1, -1));
  const ActuatorId door = add_door(geometry, cell(-1, 0));
  add_button(geometry, cell(-1, 0) + Vec3{160, 0, 0}, {door, 700});
  add_crusher(geometry, cell(0, 0), 0);
  add_pool(geometry, cell(1, 0));
  add_ladder(geometry, cell(-1, 1));
  add_stairs(geometry, cell(0, 1), 10, 16, 16);
  add_crevice(geometry, cell(1, 1), 60);
  const auto obstacle = [&](const char* name, float x, float y, Vec3 start, float goal) {
    return Obstacle{name, cell(x, y) + start, cell(x, y) + Vec3{goal, 0, 0}};
  };
  return {obstacle("lift", -1, -1, aboard, 60),       obstacle("train", 0, -1, aboard, 60),
          obstacle("bobbing", 1, -1, aboard, 0),      obstacle("door", -1, 0, before, 240),
          obstacle("crusher", 0, 0, up, 0),           obstacle("pool", 1, 0, up * 64, 80),
          obstacle("ladder", -1, 1, {-16, 0, 1}, 90), obstacle("stairs", 0, 1, before, 150),
          obstacle("crevice", 1, 1, up * 64, 0)};
}

}  // namespace tallyho::test
