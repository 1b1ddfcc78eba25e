#include "server/runtime/rotation.hpp"

#include <cassert>
#include <utility>

#include <fmt/core.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include "server/runtime/config.hpp"
#include "shared/util/error.hpp"

namespace tallyho::runtime {
namespace {

constexpr int background_niceness = 10;

LoadedMap load_map(const std::string& map, const Config& config) {
  auto arena = load_arena(map, config);
  game::require_playable(*arena);
  auto package = net::package_level(*arena);
  auto bot_graph = config.bots.fill > 0 ? bots::bake_nav_graph(arena) : nullptr;
  // Reading and baking use several times the memory that the level keeps.
  malloc_trim(0);
  auto visibility = std::make_shared<net::VisibilityBake>(arena);
  return {map, std::move(arena), std::move(package), std::move(visibility), std::move(bot_graph)};
}

std::string describe_failure(const std::string& map, const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr)
    return map + ": there is not enough memory to load it";
  if (dynamic_cast<const std::system_error*>(&error) != nullptr) return map + ": " + error.what();
  return error.what();
}

}  // namespace

Rotation::Rotation(const Config& config, const Log& log) : config_(config), log_(log) {
  if (config.maps.empty()) throw InputError("server.maps: the rotation is empty");
  for (const std::string& map : config.maps) {
    const RotationEntry& entry = entries_.emplace_back(map);
    if (rulesets_.contains(entry.mode)) continue;
    ScriptSettings scripts = config.scripts;
    if (!entry.mode.empty()) scripts.mode = entry.mode;
    rulesets_[entry.mode] = load_ruleset(scripts, config.match, rotation_names(config));
  }
  for (const RotationEntry& entry : std::span(entries_).subspan(1)) read_level(entry.level, config);
  current_ = load_map(entries_.front().level, config);
  current_.ruleset = rulesets_.at(entries_.front().mode);
}

void Rotation::prepare_next() {
  if (!next_.valid()) prepare((index_ + 1) % config_.maps.size());
}

bool Rotation::request(std::string_view map) {
  const auto found = std::ranges::find_if(config_.maps, [&](const std::string& path) {
    return path == map || RotationEntry(path).name() == map;
  });
  if (next_.valid() || found == config_.maps.end()) return false;
  requested_ = true;
  prepare(found - config_.maps.begin());
  return true;
}

void Rotation::prepare(std::size_t index) {
  assert(!next_.valid() && index < config_.maps.size());
  index_ = index;
  try {
    next_ = std::async(std::launch::async, [this, map = entries_[index].level, current = current_] {
      // The tick comes first. The bake's own threads inherit this.
      setpriority(PRIO_PROCESS, gettid(), background_niceness);
      return map == current.map ? current : load_map(map, config_);
    });
  } catch (const std::system_error&) {
    std::promise<LoadedMap> no_thread;
    no_thread.set_exception(std::current_exception());
    next_ = no_thread.get_future();
  }
}

bool Rotation::change(bool match_over) {
  if (!next_.valid() || !(match_over || requested_) ||
      next_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    return false;
  }
  requested_ = false;
  try {
    retired_ = std::exchange(current_, next_.get());
    current_.ruleset = rulesets_.at(entries_[index_].mode);
  } catch (const std::exception& error) {
    log_.error("skipping a map: " + describe_failure(entries_[index_].level, error));
    return match_over;
  }
  return true;
}

void Rotation::dispose_of_last() {
  try {
    disposal_ = std::async(std::launch::async, [retired = std::exchange(retired_, {})]() mutable {
      retired = {};
      malloc_trim(0);
    });
  } catch (const std::system_error&) {
    // With no thread to be had, it has been freed here.
  }
}

}  // namespace tallyho::runtime
