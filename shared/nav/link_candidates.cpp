#include "shared/nav/link_candidates.hpp"

#include <algorithm>
#include <limits>
#include <set>

namespace tallyho::nav {
namespace {

constexpr std::size_t max_ledges = 3072;
constexpr std::size_t max_ranking_landmarks = 64;
constexpr float ledge_spacing = 128;
constexpr float max_drop = 1024;
constexpr float max_gap = 1024;
// For each ledge.
constexpr int max_sight_checks = 24;
constexpr std::size_t max_gaps = 8;

constexpr std::size_t max_stops = 6;  ///< of one mover
constexpr std::size_t max_rides = 8192;
constexpr float least_ride = 48;
constexpr float least_deck_width = 32;

/// A spot on the navmesh's border where no wall stands, or one low enough to get over.
struct Ledge {
  NavPoint place;
  Vec3 outward;
  float lift = 0;  ///< at which the way out is clear
};

/// The places just beyond each side of a box, at a height.
std::vector<NavPoint> places_round(const LinkSite& site, const Box& box, float z, float height) {
  constexpr float gap = 40;
  const Vec3 middle{box.centre().x, box.centre().y, z};
  const Vec3 reach = box.size() / 2 + Vec3{gap, gap, 0};
  std::vector<NavPoint> places;
  for (const Vec3 side :
       {Vec3{reach.x, 0, 0}, Vec3{-reach.x, 0, 0}, Vec3{0, reach.y, 0}, Vec3{0, -reach.y, 0}}) {
    if (const auto place = site.stand_near(middle + side, 64, height)) places.push_back(*place);
  }
  return places;
}

void add_trigger(const LinkSite& site, LinkKind kind, const Box& box, std::vector<Link>& links) {
  const Vec3 via{box.centre().x, box.centre().y, box.min.z};
  for (const NavPoint& start : places_round(site, box, box.min.z, 96))
    links.push_back({.kind = kind, .start = start, .via = via});
}

void add_ladder(const LinkSite& site, const Box& box, std::vector<Link>& links) {
  const std::vector<NavPoint> ends = places_round(site, box, box.max.z, 64);
  for (const NavPoint& start : places_round(site, box, box.min.z, 64)) {
    for (const NavPoint& end : ends) {
      if (end.position.z > start.position.z + least_ride)
        links.push_back({LinkKind::ladder, start, end, box.closest_point(start.position)});
    }
  }
}

/// The offsets that lie furthest apart.
std::vector<Vec3> stops_of(const Mover& mover) {
  std::vector<Vec3> stops{mover.path.front().offset};
  const auto gap_to_stops = [&](const Keyframe& keyframe) {
    float least = std::numeric_limits<float>::max();
    for (const Vec3 stop : stops) least = std::min(least, distance(stop, keyframe.offset));
    return least;
  };
  while (stops.size() < max_stops) {
    const Keyframe next = std::ranges::max(mover.path, {}, gap_to_stops);
    if (gap_to_stops(next) < least_ride) break;
    stops.push_back(next.offset);
  }
  return stops;
}

/// Where one can wait for a mover that stops in `box`, and not be in its way or set it off.
std::vector<NavPoint> landings_of(const LinkSite& site, const Box& box, float deck_height) {
  std::vector<NavPoint> places = places_round(site, box, deck_height, 40);
  std::erase_if(places, [&](const NavPoint& place) {
    return length(horizontal(box.closest_point(place.position) - place.position)) < site.hull.max.x;
  });
  return places;
}

void add_rides(const LinkSite& site, MoverId id, std::vector<Link>& links) {
  const PlacedMover unmoved = site.world.place(id, {});
  const Box& box = unmoved.bounds;
  if (std::min(box.size().x, box.size().y) < least_deck_width) return;
  const Vec3 top{box.centre().x, box.centre().y, box.max.z + 1};
  const Trace deck =
      WorldView(site.world)
          .sweep_mover(unmoved, site.hull, top, top - up * box.size().z, stops_movement);
  if (!deck.hit()) return;
  const std::vector<Vec3> stops = stops_of(site.world.geometry().movers[id]);
  std::vector<std::vector<NavPoint>> places;
  places.reserve(stops.size());
  for (const Vec3 stop : stops)
    places.push_back(landings_of(site, box.moved(stop), deck.end.z + stop.z));
  for (std::size_t from = 0; from < stops.size(); ++from) {
    for (std::size_t to = 0; to < stops.size(); ++to) {
      if (from == to) continue;
      for (const NavPoint& start : places[from]) {
        for (const NavPoint& end : places[to])
          links.push_back({LinkKind::ride, start, end, deck.end, {id, stops[from], stops[to]}});
      }
    }
  }
}

/// Spots along the navmesh's border, no two of them alike.
std::vector<Ledge> border_spots(const NavMesh& mesh) {
  std::vector<Ledge> spots;
  std::set<std::array<int, 5>> taken;
  const auto cell = [](float value, float size) {
    return static_cast<int>(std::floor(value / size));
  };
  for (const PolygonId id : mesh.polygon_ids()) {
    const NavPolygon polygon = mesh.polygon(id);
    Vec3 middle;
    for (const Vec3 corner : polygon.corners)
      middle += corner / static_cast<float>(polygon.corners.size());
    for (const auto& [a, b] : polygon.borders) {
      Vec3 outward = normalized(cross(horizontal(b - a), up));
      if (dot(outward, a - middle) < 0) outward = -outward;
      const int count = 1 + cell(distance(a, b), ledge_spacing);
      for (int i = 0; i < count; ++i) {
        const NavPoint place{lerp(a, b, (static_cast<float>(i) + 0.5F) / static_cast<float>(count)),
                             id};
        const auto [x, y, z] = place.position;
        const int quadrant =
            static_cast<std::uint16_t>(yaw_of(outward) + quarter_turn / 2) / quarter_turn;
        if (taken.insert({cell(x, 64), cell(y, 64), cell(z, 32), quadrant, mesh.island_of(place)})
                .second)
          spots.push_back({place, outward});
      }
    }
  }
  return spots;
}

void sort_by_distance(std::vector<Ledge>& spots, std::span<const Vec3> landmarks) {
  landmarks = landmarks.first(std::min(landmarks.size(), max_ranking_landmarks));
  std::vector<std::pair<float, Ledge>> ranked;
  ranked.reserve(spots.size());
  for (const Ledge& spot : spots) {
    float least = std::numeric_limits<float>::max();
    for (const Vec3 landmark : landmarks)
      least = std::min(least, length_squared(landmark - spot.place.position));
    ranked.emplace_back(least, spot);
  }
  std::ranges::stable_sort(ranked, {}, &std::pair<float, Ledge>::first);
  std::ranges::transform(ranked, spots.begin(), &std::pair<float, Ledge>::second);
}

std::vector<Ledge> find_ledges(const LinkSite& site, std::span<const Vec3> landmarks) {
  std::vector<Ledge> spots = border_spots(site.query.mesh());
  if (spots.size() > max_ledges) sort_by_distance(spots, landmarks);
  spots.resize(std::min(spots.size(), 8 * max_ledges));
  std::vector<Ledge> ledges;
  for (const Ledge& spot : spots) {
    if (ledges.size() == max_ledges) break;
    const auto place = site.stand_near(spot.place.position - spot.outward * 2, 8, 32);
    if (!place) continue;
    for (const float lift : {2.0F, 20.0F, 44.0F, 80.0F}) {
      const Vec3 raised = place->position + up * lift;
      if (site.world.sweep(site.hull, raised, raised + spot.outward * 32).hit()) continue;
      if (!site.world.sweep(site.hull, place->position, raised).hit())
        ledges.push_back({*place, spot.outward, lift});
      break;
    }
  }
  return ledges;
}

void add_both_ways(const NavPoint& a, const NavPoint& b, std::vector<Link>& links) {
  links.push_back({.start = a, .end = b});
  links.push_back({.start = b, .end = a});
}

void add_drops(const LinkSite& site, const Ledge& ledge, std::vector<Link>& links) {
  const Vec3 raised = ledge.place.position + up * ledge.lift;
  for (const float reach : {48.0F, 96.0F, 176.0F}) {
    const Trace out = site.world.sweep(site.hull, raised, raised + ledge.outward * reach);
    const Trace down = site.at_rest.sweep(site.hull, out.end, out.end - up * max_drop);
    const auto below = down.hit() ? site.stand_near(down.end, 20, 24) : std::nullopt;
    if (below && !site.query.reaches_directly(ledge.place, *below))
      return add_both_ways(ledge.place, *below, links);
    if (out.hit()) return;
  }
}

/// To the nearest ledge in sight, for each island and each doubling of the distance.
void add_gaps(const LinkSite& site, const Ledge& ledge, std::span<const Ledge> ledges,
              std::vector<Link>& links) {
  const Vec3 from = ledge.place.position;
  std::vector<std::pair<float, const Ledge*>> facing;
  for (const Ledge& other : ledges) {
    const Vec3 way = other.place.position - from;
    if (length_squared(way) > max_gap * max_gap) continue;
    const float across = length(horizontal(way));
    if (dot(way, ledge.outward) > across / 2 && dot(way, other.outward) < -across / 4)
      facing.emplace_back(length(way), &other);
  }
  std::ranges::sort(facing);
  std::vector<std::pair<Island, int>> found;
  int checks = 0;
  for (const auto& [gap, other] : facing) {
    const std::pair group(site.query.mesh().island_of(other->place),
                          std::ilogb(std::max(gap, 64.0F)));
    if (std::ranges::count(found, group) > 0) continue;
    if (++checks > max_sight_checks || found.size() == max_gaps) return;
    const Vec3 to = other->place.position;
    const float z = std::max(from.z + ledge.lift, to.z + other->lift) + site.hull.max.z / 2;
    const auto is_clear = [&](Vec3 a, Vec3 b) { return site.world.in_sight(a, b, stops_movement); };
    if (!is_clear({from.x, from.y, z}, {to.x, to.y, z}) ||
        !is_clear(from + up, {from.x, from.y, z}) || !is_clear(to + up, {to.x, to.y, z})) {
      continue;
    }
    found.push_back(group);
    add_both_ways(ledge.place, other->place, links);
  }
}

}  // namespace

std::optional<NavPoint> LinkSite::stand_near(Vec3 point, float across, float height) const {
  std::optional<NavPoint> place = query.locate(point, across, height);
  if (!place) return std::nullopt;
  // The navmesh's border keeps a circle clear of walls, and the corners of the hull reach further.
  for (const Vec3 nudge :
       {Vec3{}, Vec3{6, 6, 0}, Vec3{-6, 6, 0}, Vec3{6, -6, 0}, Vec3{-6, -6, 0}}) {
    const NavPoint spot = nudge == Vec3{} ? *place : query.slide(*place, place->position + nudge);
    for (const float lift : {20.0F, 1.0F}) {
      const Trace trace = at_rest.sweep(hull, spot.position + up * lift, spot.position - up * 32);
      if (trace.hit() && !trace.started_solid) return NavPoint{trace.end, spot.polygon};
    }
  }
  return std::nullopt;
}

std::vector<Link> trigger_candidates(const LinkSite& site) {
  std::vector<Link> links;
  for (const Pad& pad : site.world.geometry().pads)
    add_trigger(site, LinkKind::pad, pad.volume.bounds, links);
  for (const Teleporter& teleporter : site.world.geometry().teleporters)
    add_trigger(site, LinkKind::teleporter, teleporter.volume.bounds, links);
  return links;
}

std::vector<Link> ladder_and_ride_candidates(const LinkSite& site) {
  const Geometry& geometry = site.world.geometry();
  std::vector<Link> links;
  for (const Brush& ladder : geometry.ladders) add_ladder(site, ladder.bounds, links);
  for (MoverId id = 0; id < static_cast<MoverId>(geometry.movers.size()); ++id) {
    if (links.size() < max_rides) add_rides(site, id, links);
  }
  return links;
}

std::vector<Link> ledge_candidates(const LinkSite& site, std::span<const Vec3> landmarks) {
  const std::vector<Ledge> ledges = find_ledges(site, landmarks);
  std::vector<Link> links;
  for (const Ledge& ledge : ledges) {
    add_drops(site, ledge, links);
    add_gaps(site, ledge, ledges, links);
  }
  std::ranges::stable_sort(links, {}, [](const Link& link) {
    return length_squared(link.end.position - link.start.position);
  });
  return links;
}

}  // namespace tallyho::nav
