#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "server/cli/subcommands.hpp"
#include "server/level/picture.hpp"
#include "server/runtime/config.hpp"
#include "server/runtime/config_sources.hpp"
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

/// What would stop `serve` is only a warning here.
std::vector<std::string> warnings_about(const game::Arena& arena) {
  std::vector<std::string> warnings = arena.level.warnings;
  if (arena.level.spawns.empty()) {
    warnings.push_back(located(arena.level.file, 0, "there is no spawn point"));
  }
  return warnings;
}

void print_check_json(const game::Arena& arena) {
  const auto corner = [](Vec3 v) { return std::array{v.x, v.y, v.z}; };
  const level::Level& level = arena.level;
  const nlohmann::ordered_json report = {
      {"brushes", level.counts.brushes},
      {"patches", level.counts.patches},
      {"triangles", level.counts.triangles},
      {"spawns", level.counts.spawns},
      {"bounds", {corner(level.bounds.min), corner(level.bounds.max)}},
      {"nav_polygons", arena.nav_mesh.polygon_count()},
      {"warnings", warnings_about(arena)},
  };
  // A file's name need not be UTF-8.
  fmt::print("{}\n", report.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

void print_check_summary(const game::Arena& arena) {
  const level::Level& level = arena.level;
  const Geometry& geometry = arena.world.geometry();
  const auto corner = [](Vec3 v) { return fmt::format("({:g} {:g} {:g})", v.x, v.y, v.z); };
  const auto spawns_of = [&](std::optional<Team> team) {
    return std::ranges::count(level.spawns, team, &level::Spawn::team);
  };
  fmt::print("{}\n", level.file);
  fmt::print("  in the file   brushes {}, patches {}, triangles {}\n", level.counts.brushes,
             level.counts.patches, level.counts.triangles);
  fmt::print("  bounds        {} to {}\n", corner(level.bounds.min), corner(level.bounds.max));
  fmt::print("  collision     solids {}, navmesh polygons {}\n", geometry.solids.size(),
             arena.nav_mesh.polygon_count());
  fmt::print("  spawn points  red {}, blue {}, either team {}\n", spawns_of(Team::red),
             spawns_of(Team::blue), spawns_of(std::nullopt));
  fmt::print("  triggers      coops {}, vaults {}, pads {}, teleporters {}, hurt volumes {}\n",
             level.coops.size(), geometry.vaults.size(), geometry.pads.size(),
             geometry.teleporters.size(), geometry.hurt_volumes.size());
  fmt::print("  animals       chickens {}, foxes {}, dens {}\n", level.chickens.size(),
             level.foxes.size(), level.dens.size());
  for (const std::string& warning : warnings_about(arena)) fmt::print("warning: {}\n", warning);
}

ExitCode run_check(CheckOptions& options) {
  const auto arena = runtime::load_arena(options.map, options.sources.load());
  if (!options.image.empty()) {
    write_file(options.image, level::draw_picture(arena->level, arena->world));
  }
  if (options.json) {
    print_check_json(*arena);
  } else {
    print_check_summary(*arena);
  }
  return ExitCode::success;
}

}  // namespace

void add_check_command(Subcommand root) {
  const auto options = std::make_shared<CheckOptions>();
  Subcommand check = root.subcommand("check", "Load a level as serve would, and report on it.");
  check.argument("MAP", options->map, "A .map, .bsp, .gltf or .glb file, or \"farm\".");
  check.flag("--json", options->json, "Print one JSON object.");
  check.option("--image FILE.svg", options->image, "Draw a plan of the level.");
  options->sources.add_options(check);
  check.on_run([options] { return run_check(*options); });
}

}  // namespace tallyho::cli
