#include "shared/sim/collision/brush_builder.hpp"

#include <algorithm>
#include <limits>

#include <gtest/gtest.h>

#include "shared/sim/math/random.hpp"

namespace tallyho {
namespace {

std::vector<HalfSpace> sides_of_box(Vec3d min, Vec3d max) {
  return {{{-1, 0, 0}, -min.x}, {{1, 0, 0}, max.x},   {{0, -1, 0}, -min.y},
          {{0, 1, 0}, max.y},   {{0, 0, -1}, -min.z}, {{0, 0, 1}, max.z}};
}

HalfSpace side_through(Vec3d point, Vec3d normal) {
  return {normalized(normal), dot(normalized(normal), point)};
}

Vec3d scattered(Random& random, float reach) {
  return {random.between(-reach, reach), random.between(-reach, reach),
          random.between(-reach, reach)};
}

/// The gap between a brush and a cube, as the brush's own planes judge it.
double gap_by_planes(const Brush& brush, Vec3d centre, double half) {
  double gap = -std::numeric_limits<double>::infinity();
  for (int axis = 0; axis < 3; ++axis) {
    gap = std::max({gap, brush.bounds.min[axis] - centre[axis] - half,
                    centre[axis] - half - brush.bounds.max[axis]});
  }
  for (const auto& [normal, distance] : brush.planes) {
    const double reach = half * (std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z));
    gap = std::max(gap, dot(to_double(normal), centre) - reach - distance);
  }
  return gap;
}

TEST(BrushBuilder, ABoxHasExactBoundsAndNoPlanes) {
  const auto brush = make_brush(sides_of_box({0, -8, 0}, {64, 8, 0.25}));
  EXPECT_EQ(brush, (Brush{{{0, -8, 0}, {64, 8, 0.25}}}));
  EXPECT_EQ(faces_of(brush.value()).size(), 6U);
}

TEST(BrushBuilder, ARampHasOnePlaneWhateverIsRepeatedOrIdle) {
  auto sides = sides_of_box({0, 0, 0}, {128, 64, 64});
  sides.push_back(side_through({0, 0, 0}, {-1, 0, 2}));
  sides.push_back(side_through({128, 0, 64}, {-1, 0, 2}));
  sides.push_back(side_through({900, 0, 0}, {1, 1, 1}));
  const Brush ramp = make_brush(sides).value();
  EXPECT_EQ(ramp.planes.size(), 1U);
  EXPECT_EQ(faces_of(ramp).size(), 5U);
}

TEST(BrushBuilder, NeighboursOnOneSlopeShareItsPlane) {
  auto low = sides_of_box({0, 0, -16}, {300, 64, 999});
  auto high = sides_of_box({300, 0, -16}, {600, 64, 999});
  low.push_back(side_through({0, 0, 0}, {-7, 0, 15}));
  high.push_back(side_through({600, 9, 280}, {-21, 0, 45}));
  const Plane slope = make_brush(low).value().planes.at(0);
  EXPECT_EQ(make_brush(high).value().planes.at(0), slope);
  EXPECT_EQ(make_triangle_brush({15, 0, 7}, {45, 3, 21}, {30, 50, 14}).value().planes.at(0), slope);
}

TEST(BrushBuilder, RefusesWhatIsNoSolid) {
  auto open = sides_of_box({0, 0, 0}, {8, 8, 8});
  open.pop_back();
  EXPECT_FALSE(make_brush(open));
  EXPECT_FALSE(make_brush({}));
  EXPECT_FALSE(make_brush(sides_of_box({0, 0, 0}, {8, 8, -8})));
  EXPECT_FALSE(make_brush(sides_of_box({0, 0, 0}, {8, 8, 0})));
  EXPECT_FALSE(make_brush(sides_of_box({0, 0, 0}, {8, 8, world_extent + 1})));
  EXPECT_FALSE(make_brush(sides_of_box({0, 0, 0}, {8, 8, std::nan("")})));
  EXPECT_FALSE(make_triangle_brush({0, 0, 0}, {1, 1, 1}, {2, 2, 2}));
  EXPECT_FALSE(make_triangle_brush({0, 0, 0}, {1, 0, 0}, {0, 1e30, 0}));
}

TEST(BrushBuilder, FacesWindAnticlockwiseAndCloseTheSolid) {
  Random random(1);
  for (int round = 0; round < 100; ++round) {
    const Vec3d centre = scattered(random, 4000);
    auto sides = sides_of_box(centre - Vec3d{99, 99, 99}, centre + Vec3d{99, 99, 99});
    for (int i = 0; i < 8; ++i) {
      const Vec3d normal = normalized(scattered(random, 1));
      sides.push_back(side_through(centre + normal * 50, normal));
    }
    Vec3d total;
    for (const Polygon& face : faces_of(make_brush(sides).value())) {
      Vec3d area;
      for (std::size_t i = 2; i < face.size(); ++i) {
        area += cross(face[i - 1] - face[0], face[i] - face[0]);
      }
      EXPECT_GT(dot(area, face[0] - centre), 0);
      total += area;
    }
    EXPECT_LT(length(total), 5);
  }
}

// Without every bevel, a cube beside a slanted edge would seem to be inside.
TEST(BrushBuilder, ACubeMeetsATriangleExactlyWhenTheTwoShareAPoint) {
  Random random(2);
  int meetings = 0;
  for (int round = 0; round < 3000; ++round) {
    const Brush triangle =
        make_triangle_brush(scattered(random, 60), scattered(random, 60), scattered(random, 60))
            .value();
    const Vec3d centre = scattered(random, 40);
    const double gap = gap_by_planes(triangle, centre, 15);
    if (std::abs(gap) < 0.2) continue;

    auto common = sides_of_box(centre - Vec3d{15, 15, 15}, centre + Vec3d{15, 15, 15});
    for (const HalfSpace& side :
         sides_of_box(to_double(triangle.bounds.min), to_double(triangle.bounds.max))) {
      common.push_back(side);
    }
    for (const Plane& plane : triangle.planes) {
      common.push_back({to_double(plane.normal), plane.distance});
    }
    EXPECT_EQ(make_brush(common).has_value(), gap < 0) << round;
    meetings += gap < 0;
  }
  EXPECT_GT(meetings, 300);
}

}  // namespace
}  // namespace tallyho
