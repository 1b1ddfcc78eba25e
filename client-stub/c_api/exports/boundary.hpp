// What every exported function does first and last: handles, the sizes of structs, and errors.
#pragma once

#include <algorithm>
#include <cstring>
#include <map>
#include <new>

#include "client-stub/c_api/frame_client.hpp"
#include "client-stub/c_api/space.hpp"
#include "shared/util/platform/mutex.hpp"

namespace tallyho::c_api {

// ---- Errors ----

using Outcome = Result<tallyho_result>;

/// Keeps `cause` for tallyho_last_error, and returns `result`.
tallyho_result fail(tallyho_result result, std::string_view cause);

inline Failure null_argument(const char* name) {
  return input_failure(std::string(name) + " is null");
}

/// Runs an action that returns an Outcome.
template <typename Action>
tallyho_result guarded(const Action& action) noexcept {
  Outcome outcome;
#ifdef __cpp_exceptions
  // The one exception that the standard library can raise here. A build without them aborts.
  try {
    outcome = action();
  } catch (const std::bad_alloc&) {
    return fail(TALLYHO_ERROR_SYSTEM, "out of memory");
  }
#else
  outcome = action();
#endif
  if (outcome) return *outcome;
  const auto& [kind, message] = outcome.error();
  return fail(kind == Error::Kind::input ? TALLYHO_ERROR_ARGUMENT : TALLYHO_ERROR_SYSTEM, message);
}

// ---- Handles ----

/// Never 0, and never the same twice, whatever it is for.
std::uint64_t new_handle();

/// Handles are numbers in a table, as a pointer could not be told from a stale one.
template <typename Object>
class Handles {
 public:
  /// Never destroyed, so that a game may close its client in a destructor that runs at exit.
  static Handles& instance() {
    // NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): C has nowhere else for it
    static auto* const table = new Handles;
    return *table;
  }

  std::uint64_t add(Object object) {
    const auto entry = std::make_shared<Entry>(std::move(object));
    const std::lock_guard lock(mutex_);
    return entries_.emplace(new_handle(), entry).first->first;
  }

  /// Calls on one object take turns.
  template <typename Action>
  tallyho_result use(std::uint64_t handle, const Action& action) noexcept {
    return guarded([&]() -> Outcome {
      const auto entry = find(handle);
      if (!entry) return fail(TALLYHO_ERROR_HANDLE, "the handle is 0, closed or unknown");
      const std::lock_guard lock(entry->turn);
      return action(entry->object);
    });
  }

  tallyho_result close(std::uint64_t handle) noexcept {
    return use(handle, [&](Object& /*destroyed once its last call is over*/) {
      const std::lock_guard lock(mutex_);
      entries_.erase(handle);
      return TALLYHO_OK;
    });
  }

 private:
  struct Entry {
    explicit Entry(Object made) : object(std::move(made)) {}

    Mutex turn;
    Object object;
  };

  std::shared_ptr<Entry> find(std::uint64_t handle) {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(handle);
    return found != entries_.end() ? found->second : nullptr;
  }

  Mutex mutex_;
  std::map<std::uint64_t, std::shared_ptr<Entry>> entries_;
};

/// What a tallyho_client stands for.
struct ClientHandle {
  FrameClient frames;
  Space space;
};

template <typename Action>
tallyho_result with_client(tallyho_client handle, const Action& action) noexcept {
  return Handles<ClientHandle>::instance().use(
      handle, [&](ClientHandle& client) { return action(client.frames, client.space); });
}

// ---- Structs. The caller's may be shorter or longer than this build's. ----

/// The `size` that a struct starts with.
Result<std::uint32_t> size_of(const void* theirs);

template <typename Struct>
Result<Struct> read_struct(const Struct* theirs) {
  return size_of(theirs).map([&](std::size_t size) {
    Struct ours{};
    std::memcpy(&ours, theirs, std::min(size, sizeof ours));
    return ours;
  });
}

/// Writes `size`, and after it as much as both sides know.
template <typename Struct>
void write_struct(Struct ours, void* theirs, std::uint32_t size) {
  ours.size = size;
  std::memcpy(theirs, &ours, std::min<std::size_t>(size, sizeof ours));
}

/// Writes the struct that `make` returns, if it returns one.
template <typename Struct, typename Make>
tallyho_result answer(tallyho_client handle, Struct* theirs, const Make& make) noexcept {
  return with_client(handle, [&](FrameClient& frames, const Space& space) -> Outcome {
    const auto size = size_of(theirs);
    if (!size) return Failure(size.error());
    const std::optional<Struct> ours = make(frames, space);
    if (!ours) return TALLYHO_NONE;
    write_struct(*ours, theirs, *size);
    return TALLYHO_OK;
  });
}

/// Where the caller wants a list.
template <typename Struct>
struct OutputArray {
  Struct* items = nullptr;
  std::uint32_t item_size = 0;
  std::size_t capacity = 0;
  std::uint32_t* count = nullptr;

  /// Writes as many as fit of the `total` that `make` gives by index.
  template <typename Make>
  tallyho_result fill(std::size_t total, const Make& make) const {
    *count = static_cast<std::uint32_t>(total);
    for (std::size_t index = 0; index < std::min(total, capacity); ++index)
      write_struct<Struct>(make(index), reinterpret_cast<char*>(items) + index * item_size,
                           item_size);
    return TALLYHO_OK;
  }
};

/// `list` is given the client, its space and an OutputArray, and returns an Outcome.
template <typename Struct, typename List>
tallyho_result answer_list(tallyho_client handle, Struct* items, std::uint32_t capacity,
                           std::uint32_t* count, const List& list) noexcept {
  if (count != nullptr) *count = 0;
  return with_client(handle, [&](FrameClient& frames, const Space& space) -> Outcome {
    if (count == nullptr) return null_argument("count");
    const Result<std::uint32_t> size = capacity > 0 ? size_of(items) : 0;
    if (!size) return Failure(size.error());
    // A size that was never set is likelier than a struct that has grown so much.
    if (*size > 64 * sizeof(Struct))
      return input_failure("set the first struct's size to its sizeof");
    return list(frames, space, OutputArray<Struct>{items, *size, capacity, count});
  });
}

}  // namespace tallyho::c_api
