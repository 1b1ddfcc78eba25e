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
constexpr Species chicken_species{"chicken", first_chicken_id, first_object_id};

std::vector<nav::NavPoint> places_of(const AnimalState& animals,
                                     std::span<const level::Marker> markers) {
  std::vector<nav::NavPoint> places;
  for (const level::Marker& marker : markers) {
    if (const auto place = find_footing(animals.world, animals.query, marker.position)) {
      places.push_back(*place);
    }
  }
  return places;
}

template <typename Kind>
Kind& add_animal(std::vector<Kind>& list, const Species& species) {
  const auto id = static_cast<EntityId>(species.first_id + list.size());
  Kind& animal = list.emplace_back();
  animal.id = id;
  return animal;
}

template <typename Kind>
void add_at_markers(AnimalState& animals, std::vector<Kind>& list, const Species& species,
                    int count, std::span<const nav::NavPoint> markers) {
  for (int i = 0; i < count && !markers.empty(); ++i) {
    Kind& animal = add_animal(list, species);
    animal.home = scatter(animals, markers[i % markers.size()], (count - 1) / markers.size() + 1);
    animal.yaw = wrap_angle(animals.random.below(65536));
    stand_at(animals, animal, animal.home);
  }
}

template <typename Kind>
void add_listed(AnimalState& animals, std::vector<Kind>& list, const Species& species,
                std::span<const level::Marker> listed, std::string_view file) {
  for (const auto& [position, yaw, line] : listed) {
    if (species.first_id + list.size() == species.id_limit) {
      throw InputError(file, line,
                       fmt::format("one {} too many: the limit is {}", species.name, list.size()));
    }
    Kind& animal = add_animal(list, species);
    if (!let_fall(animals, animal, position)) {
      throw InputError(file, line,
                       fmt::format("the {} at ({}, {}, {}) is off the navmesh", species.name,
                                   position.x, position.y, position.z));
    }
    animal.home = animal.place;
    animal.yaw = yaw;
  }
}

/// Null when there is no room for it, or no ground.
template <typename Kind>
Kind* drop_in(AnimalState& animals, std::vector<Kind>& list, const Species& species,
              Vec3 position) {
  const auto gone = std::ranges::find(list, Support::gone, &Animal::support);
  const bool is_new = gone == list.end();
  if (is_new && species.first_id + list.size() == species.id_limit) return nullptr;
  Kind& animal = is_new ? add_animal(list, species) : *gone;
  if (!let_fall(animals, animal, position)) {
    if (is_new) list.pop_back();
    return nullptr;
  }
  ++animal.generation;
  animal.home = animal.place;
  return &animal;
}

std::array<Tick, 3> stage_ends_of(const ChickenSettings& chicken, const SimSettings& sim) {
  const Tick first = sim.ticks(chicken.first_stage_ms);
  const Tick second = first + sim.ticks(chicken.second_stage_ms);
  return {first, second, second + sim.ticks(chicken.third_stage_ms)};
}

}  // namespace

std::unique_ptr<AnimalState> populate(const AnimalSettings& settings, const SimSettings& sim,
                                      const AnimalWorld& world, std::uint64_t seed,
                                      const std::optional<AnimalSpawns>& spawns) {
  const std::size_t count =
      spawns ? spawns->foxes.size() + spawns->chickens.size() : settings.foxes + settings.chickens;
  std::unique_ptr<AnimalState> animals(
      new AnimalState{.settings = settings,
                      .sim = sim,
                      .world = world.world,
                      .query = nav::NavQuery(world.nav_mesh),
                      .random = Random(seed),
                      .grid = CrowdGrid(count),
                      .stage_ends = stage_ends_of(settings.chicken, sim)});
  animals->dens = places_of(*animals, world.level.dens);
  if (spawns) {
    add_listed(*animals, animals->foxes, fox_species, spawns->foxes, spawns->file);
    add_listed(*animals, animals->chickens, chicken_species, spawns->chickens, spawns->file);
  } else {
    animals->nests = places_of(*animals, world.level.chickens);
    add_at_markers(*animals, animals->foxes, fox_species, settings.foxes,
                   places_of(*animals, world.level.foxes));
    add_at_markers(*animals, animals->chickens, chicken_species, settings.chickens, animals->nests);
  }
  for (Fox& fox : animals->foxes) fox.hunt_at = animals->after(settings.fox.harmless_ms);
  return animals;
}

EntityId add_fox(AnimalState& animals, Vec3 position) {
  Fox* fox = drop_in(animals, animals.foxes, fox_species, position);
  if (fox == nullptr) return no_entity;
  fox->hunt_at = animals.after(animals.settings.fox.harmless_ms);
  return fox->id;
}

EntityId add_chicken(AnimalState& animals, Vec3 position) {
  Chicken* chicken = drop_in(animals, animals.chickens, chicken_species, position);
  if (chicken == nullptr) return no_entity;
  chicken->born = animals.now;
  return chicken->id;
}

}  // namespace tallyho::game
