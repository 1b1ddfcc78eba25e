// A Lua state for code that is not trusted to stop, and that must run the same way twice.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <lua.hpp>

#include "shared/sim/math/random.hpp"

namespace tallyho::game::lua {

// The budget is counted in Lua's instructions, and not in time, so that a recording stops a script
// at the very point where its server did. Work that is done in C++ is charged as so many more.
constexpr std::int64_t instructions_per_tick = 1'000'000;
constexpr std::size_t max_memory_bytes = std::size_t{16} << 20;
constexpr std::size_t max_string_bytes = std::size_t{64} << 10;

struct ScriptError {
  int line = 0;  ///< of the script, at which it was raised; 0 when that is not known
  std::string cause;
  std::string traceback;  ///< on one line, from the innermost call out; it may be empty
};

/// Every userdata begins with one, by which `pairs` orders it among keys.
using UserdataRank = std::uint64_t;

class Sandbox {
 public:
  /// `name` stands for the script in messages. The state is empty until `load`.
  Sandbox(const std::string& name, std::uint64_t seed);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  lua_State* state() const { return state_.get(); }
  static Sandbox& of(lua_State* lua);

  /// Runs `work(state)`, which may raise Lua's errors and call the script. Calls may nest.
  template <typename Work>
  std::optional<ScriptError> protect(const Work& work) {
    return call([](lua_State* lua, const void* what) { (*static_cast<const Work*>(what))(lua); },
                &work);
  }

  /// Opens the standard library, runs `prepare`, and then the script's top level.
  std::optional<ScriptError> load(std::string_view source, void (*prepare)(lua_State*));

  void refill_budget();
  bool is_over_budget() const { return budget_ < 0; }
  std::int64_t budget() const { return budget_; }
  /// Raises an error if that overspends.
  void charge(std::int64_t instructions);

  /// Counts the tables and functions in the order in which they were made. The value must be a
  /// table, or a function that is written in Lua.
  static std::uint64_t serial_of(lua_State* lua, int index);

  Random& random() { return random_; }

 private:
  using Thunk = void (*)(lua_State*, const void*);

  std::optional<ScriptError> call(Thunk thunk, const void* work);
  ScriptError take_error(int status);
  void check_limits();

  static void* allocate(void* sandbox, void* block, std::size_t old_size, std::size_t size);
  static void on_count(lua_State* lua, lua_Debug* where);
  static int on_error(lua_State* lua);

  std::string file_name_;
  Random random_;
  std::int64_t budget_ = instructions_per_tick;
  std::size_t bytes_ = 0;
  std::uint64_t serials_ = 0;
  bool made_long_string_ = false;
  ScriptError raised_;  ///< where the latest error was
  std::unique_ptr<lua_State, decltype(&lua_close)> state_;
};

/// Raises an error in the script, as luaL_error does.
[[noreturn]] void fail(lua_State* lua, std::string_view cause);

/// The text of an argument that must be a string or a number.
std::string_view check_text(lua_State* lua, int index);

inline void push_text(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.data(), text.size());
}

/// The parts of Lua's own library that touch nothing outside, with those mended that would differ
/// from run to run, or could work for long without counting an instruction.
void open_standard_library(lua_State* lua);

/// Pushes what `tostring` gives.
void push_as_text(lua_State* lua, int index);

}  // namespace tallyho::game::lua
