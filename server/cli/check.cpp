#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "server/cli/subcommands.hpp"
#include "server/game/modes/farm/reachability.hpp"
#include "server/level/picture.hpp"
#include "server/runtime/config.hpp"
#include "server/runtime/config_sources.hpp"
#include "server/runtime/rotation.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/file.hpp"

namespace tallyho::cli {
namespace {

struct CheckOptions {
  std::string map;
  std::string image;
  runtime::ConfigSources sources;
  bool json = false;
};

/// What `check` finds out about an arena, besides what that holds.
struct Findings {
  std::optional<std::size_t> download_bytes;
  std::optional<std::string> refusal;  ///< what `serve` would say
  std::vector<game::Unreachable> unreachable;
  std::vector<std::string> warnings;
};

Findings findings_about(const game::Arena& arena) {
  Findings findings{.unreachable = game::find_unreachable(arena), .warnings = arena.level.warnings};
  for (const game::Unreachable& one : findings.unreachable)
    findings.warnings.push_back(one.message);
  if (arena.level.spawns.empty()) {
    findings.warnings.push_back(located(arena.level.file, 0, "there is no spawn point"));
  }
  try {
    findings.download_bytes = runtime::download_bytes_of(arena);
    game::require_playable(arena);
  } catch (const InputError& error) {
    findings.refusal = error.what();
  }
  return findings;
}

bool is_placed(const Coop& coop, const game::Arena& arena) {
  return std::ranges::none_of(arena.as_read.coops, [&](const Coop& own) {
    return own.team == coop.team && own.bounds == coop.bounds;
  });
}

/// The animals and dens that the server placed, by kind.
std::map<std::string, std::size_t> placed_counts(const game::Arena& arena) {
  const auto count = [&](std::vector<level::Marker> level::Level::*markers) {
    return (arena.as_read.*markers).empty() ? (arena.level.*markers).size() : 0;
  };
  return {{"chickens", count(&level::Level::chickens)},
          {"foxes", count(&level::Level::foxes)},
          {"dens", count(&level::Level::dens)}};
}

void print_check_json(const game::Arena& arena, const Findings& findings) {
  using Json = nlohmann::ordered_json;
  const auto point = [](Vec3 v) { return std::array{v.x, v.y, v.z}; };
  const auto corners = [&](const Box& box) { return std::array{point(box.min), point(box.max)}; };
  const auto or_null = [](const auto& value) { return value ? Json(*value) : Json(); };
  const level::Level& level = arena.level;
  const Geometry& geometry = arena.world.geometry();
  Json coops = Json::array();
  for (const Coop& coop : level.coops) {
    coops.push_back({{"team", name_of(coop.team)},
                     {"bounds", corners(coop.bounds)},
                     {"placed", is_placed(coop, arena)}});
  }
  Json unreachable = Json::array();
  for (const game::Unreachable& one : findings.unreachable)
    unreachable.push_back({{"kind", one.kind}, {"position", point(one.position)}});
  const Json report = {
      {"brushes", level.counts.brushes},
      {"patches", level.counts.patches},
      {"triangles", level.counts.triangles},
      {"spawns", level.counts.spawns},
      {"bounds", corners(level.bounds)},
      {"nav_polygons", arena.nav_mesh.polygon_count()},
      {"dialect", level.dialect},
      {"movers", geometry.movers.size()},
      {"liquids", geometry.liquids.size()},
      {"ladders", geometry.ladders.size()},
      {"download_bytes", or_null(findings.download_bytes)},
      {"coops", coops},
      {"placed", placed_counts(arena)},
      {"ignored", level.ignored},
      {"items", game::count_items(arena)},
      {"unreachable", unreachable},
      {"refusal", or_null(findings.refusal)},
      {"warnings", findings.warnings},
  };
  // A file's name need not be UTF-8.
  fmt::print("{}\n", report.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

std::string point_text(Vec3 v) { return fmt::format("({:g} {:g} {:g})", v.x, v.y, v.z); }

/// A label and a list, wrapped to fit a terminal.
void print_row(std::string_view label, const std::vector<std::string>& items) {
  constexpr std::size_t columns = 100;
  constexpr std::size_t indent = 16;
  std::string line =
      fmt::format("  {:{}}{}", label, indent - 2, items.empty() ? "nothing" : items[0]);
  for (std::size_t i = 1; i < items.size(); ++i) {
    if (line.size() + items[i].size() + 3 > columns) {
      fmt::print("{},\n", line);
      line = std::string(indent, ' ') + items[i];
    } else {
      line += ", " + items[i];
    }
  }
  fmt::print("{}\n", line);
}

/// "name 3" for each that there is any of.
std::vector<std::string> counted(const auto& counts) {
  std::vector<std::string> items;
  for (const auto& [name, count] : counts) {
    if (count > 0) items.push_back(fmt::format("{} {}", name, count));
  }
  return items;
}

void print_movers_and_liquids(const Geometry& geometry) {
  const auto movers = [&](ActuatorKind kind) {
    return std::ranges::count(geometry.movers, kind, [&](const Mover& mover) {
      return geometry.actuators[mover.actuator].kind;
    });
  };
  const auto liquids = [&](Medium medium) {
    return std::ranges::count(geometry.liquids, medium, &Liquid::medium);
  };
  fmt::print("  movers        doors {}, lifts {}, buttons {}, trains {}, bobbing {}; triggers {}\n",
             movers(ActuatorKind::door), movers(ActuatorKind::lift), movers(ActuatorKind::button),
             movers(ActuatorKind::train), movers(ActuatorKind::bobbing),
             std::ranges::count(geometry.actuators, ActuatorKind::trigger, &Actuator::kind));
  fmt::print("  volumes       water {}, slime {}, lava {}, ladders {}\n", liquids(Medium::water),
             liquids(Medium::slime), liquids(Medium::lava), geometry.ladders.size());
}

void print_placed(const game::Arena& arena) {
  std::vector<std::string> items = counted(placed_counts(arena));
  for (const Coop& coop : arena.level.coops) {
    if (!is_placed(coop, arena)) continue;
    const Vec3 at = coop.bounds.centre();
    items.push_back(
        fmt::format("the {} coop at {}", name_of(coop.team),
                    point_text({std::round(at.x), std::round(at.y), std::round(at.z)})));
  }
  print_row("server placed", items);
}

void print_check_summary(const game::Arena& arena, const Findings& findings) {
  const level::Level& level = arena.level;
  const Geometry& geometry = arena.world.geometry();
  const auto spawns_of = [&](std::optional<Team> team) {
    return std::ranges::count(level.spawns, team, &level::Spawn::team);
  };
  fmt::print("{}\n", level.file);
  fmt::print("  read as       {}\n", level.dialect);
  fmt::print("  in the file   brushes {}, patches {}, triangles {}\n", level.counts.brushes,
             level.counts.patches, level.counts.triangles);
  fmt::print("  bounds        {} to {}\n", point_text(level.bounds.min),
             point_text(level.bounds.max));
  fmt::print("  collision     solids {}, triangles {}, navmesh polygons {}\n",
             geometry.solids.size(), geometry.mesh.triangles.size(),
             arena.nav_mesh.polygon_count());
  fmt::print("  spawn points  red {}, blue {}, either team {}\n", spawns_of(Team::red),
             spawns_of(Team::blue), spawns_of(std::nullopt));
  fmt::print("  triggers      coops {}, vaults {}, pads {}, teleporters {}, hurt volumes {}\n",
             level.coops.size(), geometry.vaults.size(), geometry.pads.size(),
             geometry.teleporters.size(), geometry.hurt_volumes.size());
  print_movers_and_liquids(geometry);
  fmt::print("  animals       chickens {}, foxes {}, dens {}\n", level.chickens.size(),
             level.foxes.size(), level.dens.size());
  print_placed(arena);
  print_row("ignored", counted(level.ignored));
  if (findings.download_bytes)
    fmt::print("  download      {:.1f} kB\n", static_cast<double>(*findings.download_bytes) / 1000);
  for (const std::string& warning : findings.warnings) fmt::print("warning: {}\n", warning);
  if (findings.refusal) fmt::print("serve would refuse this level: {}\n", *findings.refusal);
}

ExitCode run_check(CheckOptions& options) {
  const auto arena = runtime::load_arena(options.map, options.sources.load());
  if (!options.image.empty()) {
    write_file(options.image, level::draw_picture(arena->level, arena->world));
  }
  const Findings findings = findings_about(*arena);
  if (options.json) {
    print_check_json(*arena, findings);
  } else {
    print_check_summary(*arena, findings);
  }
  return ExitCode::success;
}

}  // namespace

void add_check_command(Subcommand root) {
  const auto options = std::make_shared<CheckOptions>();
  Subcommand check = root.subcommand("check", "Load a level as serve would, and report on it.");
  check.argument("MAP", options->map,
                 "A .map, .bsp, .gltf, .glb or .pk3 file, FILE.pk3:NAME, or \"farm\".");
  check.flag("--json", options->json, "Print one JSON object.");
  check.option("--image FILE.svg", options->image, "Draw a plan of the level.");
  options->sources.add_options(check);
  check.on_run([options] { return run_check(*options); });
}

}  // namespace tallyho::cli
