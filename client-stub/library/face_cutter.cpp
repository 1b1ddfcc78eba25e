#include "client-stub/library/face_cutter.hpp"

#include <algorithm>

namespace tallyho::client {
namespace {

/// A face with more solids about it, or that they cut into more pieces, is drawn whole.
constexpr std::size_t max_neighbours = 1024;
constexpr std::size_t max_pieces = 256;

/// Making a polygon takes about as long as this many tests.
constexpr Effort polygon_effort = 64;

HalfSpace flipped(const HalfSpace& side) { return {-side.normal, -side.distance}; }

/// How far rounding to floats may have moved the brush's planes.
double slack_of(const Brush& brush) {
  const Vec3d reach = to_double(Box{-brush.bounds.min, -brush.bounds.min}.merged(brush.bounds).max);
  return std::max({reach.x, reach.y, reach.z, 256.0}) / world_extent * rounding_slack;
}

/// Drops the corners that lie in line with their neighbours, which bevels leave behind.
void simplify(Polygon& polygon, double slack) {
  for (std::size_t i = 0; i < polygon.size() && polygon.size() >= 3;) {
    const Vec3d before = polygon[(i + polygon.size() - 1) % polygon.size()];
    const Vec3d chord = polygon[(i + 1) % polygon.size()] - before;
    if (length(cross(chord, polygon[i] - before)) > slack * length(chord)) {
      ++i;
    } else {
      polygon.erase(polygon.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
}

/// An older server sends each triangle as a brush with next to no inside. Two that are back to back
/// would each seem to hide the other.
bool is_thin(const Brush& brush) {
  constexpr double thin = 2 * triangle_thickness;
  const Vec3 size = brush.bounds.size();
  if (std::min({size.x, size.y, size.z}) < thin) return true;
  const auto& planes = brush.planes;
  return planes.size() >= 2 && planes[0].normal == -planes[1].normal &&
         planes[0].distance + planes[1].distance < thin;
}

}  // namespace

std::vector<Polygon> FaceCutter::polygons_of(DrawnFace face) {
  const Brush& brush = tree_.solids().brush(face.solid);
  const std::size_t own = face.side;
  const HalfSpace plane = side_of(brush, own);
  const double slack = slack_of(brush);
  Polygon polygon = sheet_on(plane);
  effort_ += polygon_effort;
  for (std::size_t number = 0; number < side_count(brush) && !polygon.empty(); ++number) {
    if (effort_ > max_mesh_effort) return {};
    effort_ += 4 + polygon.size();
    HalfSpace side = side_of(brush, number);
    if (number == own || !any_above(side, polygon, slack)) continue;
    // At a shallow angle, a plane's rounding would move its cut a long way, and open a gap.
    if (std::abs(dot(side.normal, plane.normal)) > 0.9) side.distance += slack;
    effort_ += 4 * polygon.size();
    clip_polygon(polygon, side, scratch_);
  }
  simplify(polygon, 2 * slack);
  if (polygon.size() < 3) return {};
  return {std::move(polygon)};
}

std::vector<Polygon> FaceCutter::visible_parts(DrawnFace face) {
  std::vector<Polygon> pieces = polygons_of(face);
  if (pieces.empty()) return pieces;
  find_occluders(face, side_of(tree_.solids().brush(face.solid), face.side), pieces.front());
  for (const Occluder& occluder : occluders_) {
    if (occluder.overdraws) subtract(pieces, *occluder.brush);
  }
  std::erase_if(pieces, [this](const Polygon& piece) { return is_hidden(piece); });
  return pieces;
}

void FaceCutter::cut_away_covered(std::vector<Polygon>& pieces, const HalfSpace& plane,
                                  SolidId own) {
  std::vector<Vec3d> corners;
  for (const Polygon& piece : pieces) corners.insert(corners.end(), piece.begin(), piece.end());
  if (corners.empty()) return;
  find_occluders({own}, plane, corners);
  for (const Occluder& occluder : occluders_) subtract(pieces, *occluder.brush);
}

void FaceCutter::find_occluders(DrawnFace face, const HalfSpace& plane,
                                std::span<const Vec3d> corners) {
  occluders_.clear();
  if (!may_hide()) return;
  Box bounds{to_float(corners[0]), to_float(corners[0])};
  for (const Vec3d corner : corners) bounds = bounds.merged({to_float(corner), to_float(corner)});
  neighbours_.clear();
  const bool is_crowded = tree_.any_about(bounds, effort_, [this](SolidId id) {
    ++effort_;
    if (tree_.solids().is_brush(id)) neighbours_.push_back(id);
    return neighbours_.size() > max_neighbours;
  });
  if (is_crowded) return;
  // The tree's order would make the pieces depend on the standard library.
  std::ranges::sort(neighbours_);
  for (const SolidId other : neighbours_) {
    if (const auto occluder = as_occluder(other, face, plane, corners))
      occluders_.push_back(*occluder);
  }
}

std::optional<FaceCutter::Occluder> FaceCutter::as_occluder(SolidId solid, DrawnFace face,
                                                            const HalfSpace& plane,
                                                            std::span<const Vec3d> corners) {
  const Brush& other = tree_.solids().brush(solid);
  effort_ += sides_of_a_box;
  // Sky and clip hide nothing, as they are not drawn themselves.
  if (solid == face.solid || is_thin(other) || !may_hide() ||
      (faces_ != nullptr && items_with(*faces_, &DrawnFace::solid, solid).empty())) {
    return std::nullopt;
  }
  Occluder occluder{&other};
  for (std::size_t number = 0; number < side_count(other); ++number) {
    const HalfSpace side = side_of(other, number);
    effort_ += 4 + corners.size();
    if (any_above(flipped(side), corners, rounding_slack)) continue;
    // The face is nowhere behind this side, so it can only touch.
    if (any_above(side, corners, rounding_slack)) return std::nullopt;
    if (dot(side.normal, plane.normal) < 0) continue;
    // Of two faces in one plane, the later is drawn.
    const std::optional<SurfaceId> surface = surface_of(solid, number);
    if ((solid < face.solid && face.solid != no_solid) || !surface) return std::nullopt;
    occluder.overdraws = *surface != face.surface;
  }
  return occluder;
}

std::optional<SurfaceId> FaceCutter::surface_of(SolidId solid, std::size_t side) {
  if (faces_ == nullptr) return SurfaceId{0};
  const auto faces = items_with(*faces_, &DrawnFace::solid, solid);
  effort_ += faces.size();
  const auto face = std::ranges::find(faces, side, &DrawnFace::side);
  return face != faces.end() ? std::optional(face->surface) : std::nullopt;
}

bool FaceCutter::is_hidden(const Polygon& piece) {
  if (occluders_.empty()) return false;
  std::vector<Polygon> rest{piece};
  for (const Occluder& occluder : occluders_) subtract(rest, *occluder.brush);
  return rest.empty();
}

/// Leaves the parts that are outside the brush.
void FaceCutter::subtract(std::vector<Polygon>& pieces, const Brush& brush) {
  if (pieces.size() > max_pieces) return;
  std::vector<Polygon> outside;
  for (Polygon& piece : pieces) {
    const std::size_t earlier = outside.size();
    if (may_hide() && split_off(piece, brush, outside)) continue;
    outside.resize(earlier);
    outside.push_back(std::move(piece));
  }
  pieces = std::move(outside);
}

/// Appends the parts of `piece` that are outside the brush, and returns whether any is inside.
bool FaceCutter::split_off(Polygon piece, const Brush& brush, std::vector<Polygon>& outside) {
  effort_ += polygon_effort;
  for (std::size_t number = 0; number < side_count(brush); ++number) {
    const HalfSpace side = side_of(brush, number);
    effort_ += 4 + piece.size();
    if (!any_above(side, piece, rounding_slack)) continue;
    if (!any_above(flipped(side), piece, rounding_slack) || !may_hide()) return false;
    effort_ += polygon_effort + 8 * piece.size();
    clip_polygon(outside.emplace_back(piece), flipped(side), scratch_);
    if (is_sliver(outside.back(), rounding_slack / 2)) outside.pop_back();
    clip_polygon(piece, side, scratch_);
  }
  return !is_sliver(piece, rounding_slack / 2);
}

}  // namespace tallyho::client
