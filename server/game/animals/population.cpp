#include <fmt/format.h>

#include "server/game/animals/behaviour.hpp"
#include "server/game/animals/motion.hpp"
#include "shared/util/error.hpp"

namespace tallyho::game {
namespace {

/// The ids of one kind of animal.
struct Species {
  std::string_view name;
  EntityId first_id = 0;
  EntityId id_limit = 0;
};

constexpr Species fox_species{"fox", first_fox_id, first_chicken_id};
constexpr Species chicken_species{"chicken", first_chicken_id, entity_id_limit};

std::vector<nav::Place> places_of(const Herd& herd, std::span<const level::Marker> markers) {
  std::vector<nav::Place> places;
  for (const level::Marker& marker : markers) {
    if (const auto place = find_footing(herd.world, herd.query, marker.position)) {
      places.push_back(*place);
    }
  }
  return places;
}

template <typename Kind>
Kind& add_animal(std::vector<Kind>& animals, const Species& species) {
  const auto id = static_cast<EntityId>(species.first_id + animals.size());
  Kind& animal = animals.emplace_back();
  animal.id = id;
  return animal;
}

template <typename Kind>
void add_at_markers(Herd& herd, std::vector<Kind>& animals, const Species& species, int count,
                    std::span<const nav::Place> markers) {
  for (int i = 0; i < count && !markers.empty(); ++i) {
    Kind& animal = add_animal(animals, species);
    animal.home = scatter(herd, markers[i % markers.size()], (count - 1) / markers.size() + 1);
    animal.yaw = wrap_angle(herd.random.below(65536));
    stand_at(herd, animal, animal.home);
  }
}

template <typename Kind>
void add_listed(Herd& herd, std::vector<Kind>& animals, const Species& species,
                std::span<const level::Marker> listed, std::string_view file) {
  for (const auto& [position, yaw, line] : listed) {
    if (species.first_id + animals.size() == species.id_limit) {
      throw InputError(
          file, line,
          fmt::format("one {} too many: the limit is {}", species.name, animals.size()));
    }
    Kind& animal = add_animal(animals, species);
    if (!let_fall(herd, animal, position)) {
      throw InputError(file, line,
                       fmt::format("the {} at ({}, {}, {}) is off the navmesh", species.name,
                                   position.x, position.y, position.z));
    }
    animal.home = animal.place;
    animal.yaw = yaw;
  }
}

std::array<Tick, 3> stage_ends_of(const ChickenSettings& chicken, const SimSettings& sim) {
  const Tick first = sim.ticks(chicken.first_stage_ms);
  const Tick second = first + sim.ticks(chicken.second_stage_ms);
  return {first, second, second + sim.ticks(chicken.third_stage_ms)};
}

}  // namespace

std::unique_ptr<Herd> populate(const AnimalSettings& settings, const SimSettings& sim,
                               const Habitat& habitat, std::uint64_t seed,
                               const std::optional<Cast>& cast) {
  const std::size_t count =
      cast ? cast->foxes.size() + cast->chickens.size() : settings.foxes + settings.chickens;
  std::unique_ptr<Herd> herd(new Herd{.settings = settings,
                                      .sim = sim,
                                      .world = habitat.world,
                                      .query = nav::NavQuery(habitat.nav_mesh),
                                      .random = Random(seed),
                                      .grid = CrowdGrid(count),
                                      .stage_ends = stage_ends_of(settings.chicken, sim)});
  herd->dens = places_of(*herd, habitat.level.dens);
  if (cast) {
    add_listed(*herd, herd->foxes, fox_species, cast->foxes, cast->file);
    add_listed(*herd, herd->chickens, chicken_species, cast->chickens, cast->file);
  } else {
    herd->nests = places_of(*herd, habitat.level.chickens);
    add_at_markers(*herd, herd->foxes, fox_species, settings.foxes,
                   places_of(*herd, habitat.level.foxes));
    add_at_markers(*herd, herd->chickens, chicken_species, settings.chickens, herd->nests);
  }
  for (Fox& fox : herd->foxes) fox.hunt_at = herd->after(settings.fox.harmless_ms);
  return herd;
}

}  // namespace tallyho::game
