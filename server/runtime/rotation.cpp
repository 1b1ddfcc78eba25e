#include "server/runtime/rotation.hpp"

#include <cassert>
#include <utility>

#include <fmt/core.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include "shared/util/error.hpp"

namespace tallyho::runtime {
namespace {

constexpr int background_niceness = 10;
/// Somebody who is tuning changes one setting after another, and each would waste a bake.
constexpr Seconds playlist_settling_time = 15;

BakedLevel bake(level::Level level, const std::string& name, FileStamp stamp,
                const Config& config) {
  auto arena = game::prepare_arena(std::move(level), config.match);
  game::require_playable(*arena);
  auto package = net::package_level(*arena);
  auto bot_graph = config.bots.fill > 0 ? bots::bake_nav_graph(arena) : nullptr;
  // Reading and baking use several times the memory that the level keeps.
  malloc_trim(0);
  auto visibility = std::make_shared<net::VisibilityBake>(arena);
  return {name,
          stamp,
          config.level.gltf_scale,
          std::move(arena),
          std::move(package),
          std::move(visibility),
          std::move(bot_graph)};
}

/// A recording is verified on a level that is baked anew from the settings that its match began
/// with, so those must be the very ones.
bool suits(const BakedLevel& baked, const Config& config) {
  return baked.gltf_scale == config.level.gltf_scale &&
         (baked.bot_graph || config.bots.fill == 0) &&
         values_of(baked.arena->sim) == values_of(config.match.sim);
}

BakedLevel load_or_reuse(const std::string& name, const Config& config,
                         std::initializer_list<const BakedLevel*> spares = {}) {
  const FileStamp stamp = stamp_of(name);
  for (const BakedLevel* spare : spares) {
    if (spare != nullptr && spare->level == name && spare->stamp == stamp && suits(*spare, config))
      return *spare;
  }
  return bake(read_level(name, config), name, stamp, config);
}

/// From memory, for when its file no longer reads.
BakedLevel bake_again(const BakedLevel& baked, const Config& config) {
  if (suits(baked, config)) return baked;
  level::Level level = baked.arena->as_read;
  level.geometry = baked.arena->world.geometry();
  return bake(std::move(level), baked.level, baked.stamp, config);
}

std::string describe_failure(const std::string& map, const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr)
    return map + ": there is not enough memory to load it";
  if (dynamic_cast<const std::system_error*>(&error) != nullptr) return map + ": " + error.what();
  return error.what();
}

}  // namespace

Rotation::Rotation(SharedPlaylist playlist, const Log& log)
    : log_(log), playlist_(std::move(playlist)) {
  const std::string& first = playlist_->entries.front().level;
  log.info(fmt::format("loading {}", in_quotes(first)));
  current_ = {load_or_reuse(first, playlist_->config), playlist_};
}

void Rotation::set_playlist(SharedPlaylist playlist, Seconds now) {
  playlist_ = std::move(playlist);
  playlist_settles_at_ = now + playlist_settling_time;
}

void Rotation::request(std::string name, RequestCallback callback) {
  assert(!request_);
  request_ = {std::move(name), std::move(callback)};
  ++requests_;
}

/// The size of the rotation when a requested map has just been taken out of it.
std::size_t Rotation::next_index() const {
  const std::vector<std::string>& maps = playlist_->config.maps;
  if (request_) {
    const std::vector<RotationEntry>& entries = playlist_->entries;
    return std::ranges::find(entries, request_->name, &RotationEntry::name) - entries.begin();
  }
  const std::vector<std::string>& earlier = current_.playlist->config.maps;
  const std::size_t place = maps == earlier
                                ? current_.index
                                : std::ranges::find(maps, earlier[current_.index]) - maps.begin();
  return place + 1 < maps.size() ? place + 1 : 0;
}

bool Rotation::update(std::optional<Phase> phase, bool match_over, Seconds now) {
  collect();
  // Not in warm-up: an empty server stays there, and need not hold two levels.
  const bool is_due = request_ || phase == Phase::scoreboard ||
                      (phase == Phase::play && now >= playlist_settles_at_);
  if (job_.valid() || !is_due) return false;
  const Purpose wanted =
      request_ ? Purpose{playlist_, requests_} : Purpose{playlist_, 0, phase.value_or(Phase::play)};
  if (purpose_ != wanted) {
    start(wanted);
    return false;
  }
  if (!request_ && !match_over) return false;

  purpose_.reset();
  Prepared prepared = std::exchange(next_, {});
  if (const auto request = std::exchange(request_, std::nullopt)) {
    request->callback(prepared.map ? Result<>() : input_failure(prepared.faults.front()));
    if (!prepared.map) return false;
  }
  // With not even the memory to bake it again, it keeps the settings that it has.
  retired_ = std::exchange(current_, std::move(prepared.map).value_or(current_));
  return true;
}

void Rotation::start(const Purpose& purpose) {
  purpose_ = purpose;
  try {
    job_ = std::async(std::launch::async, [purpose, first = next_index(), current = current_,
                                           spare = std::exchange(next_, {}).map]() mutable {
      // The tick comes first. The bake's own threads inherit this.
      setpriority(PRIO_PROCESS, gettid(), background_niceness);
      // Here, so that one which is of no use is freed on this thread.
      return prepare(purpose, first, current, std::exchange(spare, std::nullopt));
    });
  } catch (const std::system_error& error) {
    std::promise<Prepared> no_thread;
    no_thread.set_value(
        {.faults = {fmt::format("there is no thread to load it: {}", error.what())}});
    job_ = no_thread.get_future();
  }
}

Rotation::Prepared Rotation::prepare(const Purpose& purpose, std::size_t first,
                                     const LoadedMap& current,
                                     const std::optional<LoadedMap>& spare) {
  const Config& config = purpose.playlist->config;
  const std::vector<RotationEntry>& entries = purpose.playlist->entries;
  if (first == entries.size()) return {.faults = {"it is no longer in the rotation"}};
  Prepared prepared;
  const auto attempt = [&](const std::string& level, const std::function<LoadedMap()>& load) {
    try {
      if (!prepared.map) prepared.map = load();
    } catch (const std::exception& error) {
      prepared.faults.push_back(describe_failure(level, error));
    }
  };
  for (std::size_t step = 0; step < (purpose.request > 0 ? 1 : entries.size()); ++step) {
    const std::size_t index = (first + step) % entries.size();
    const std::string& level = entries[index].level;
    attempt(level, [&] {
      return LoadedMap{load_or_reuse(level, config, {&current, spare ? &*spare : nullptr}),
                       purpose.playlist, index};
    });
  }
  if (purpose.request > 0) return prepared;
  const std::size_t same =
      std::ranges::find(entries, current.level, &RotationEntry::level) - entries.begin();
  attempt(current.level, [&] {
    return LoadedMap{bake_again(current, config), purpose.playlist,
                     same < entries.size() ? same : first};
  });
  return prepared;
}

void Rotation::collect() {
  if (!job_.valid() || job_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
  try {
    next_ = job_.get();
  } catch (const std::bad_alloc&) {
    next_ = {.faults = {"there is not enough memory to load it"}};
  }
  for (const std::string& fault : next_.faults) log_.error("skipping a map: " + fault);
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
