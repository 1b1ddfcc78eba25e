#include "server/game/modes/lua/sandbox.hpp"

#include <cassert>
#include <cstdlib>
#include <new>
#include <utility>

#include <fmt/core.h>

#include "shared/util/text.hpp"

namespace tallyho::game::lua {
namespace {

constexpr int instructions_per_hook = 100;
/// The hook stops a script at the limit, and can say where. This is for one that leaps past it.
constexpr std::size_t max_peak_bytes = 4 * max_memory_bytes;
/// Lua's own part of a string.
constexpr std::size_t string_overhead_bytes = 32;
/// Whether a short string is made anew depends on when garbage was last collected.
constexpr std::size_t least_charged_string_bytes = 256;
constexpr std::size_t string_bytes_per_instruction = 32;
constexpr std::int64_t collection_cost = instructions_per_tick / 4;

constexpr int max_traceback_calls = 12;
constexpr std::size_t max_cause_bytes = 400;

/// It comes before each block.
struct alignas(std::max_align_t) BlockHeader {
  std::uint64_t serial = 0;
};

std::string out_of_memory() {
  return fmt::format("it uses over {} MiB of memory", max_memory_bytes >> 20);
}

std::string describe_call(const lua_Debug& call) {
  std::string place = fmt::format("{}:{}", std::string_view(call.short_src), call.currentline);
  return call.name != nullptr ? fmt::format("{} in {}", place, call.name) : place;
}

}  // namespace

Sandbox::Sandbox(const std::string& name, std::uint64_t seed)
    // Lua would cut a longer one short in its messages.
    : file_name_(plain_line(name, LUA_IDSIZE - 8) + ".lua"),
      random_(seed),
      state_(lua_newstate(allocate, this), lua_close) {
  if (!state_) throw std::bad_alloc();
  refill_budget();
}

Sandbox& Sandbox::of(lua_State* lua) {
  void* sandbox = nullptr;
  lua_getallocf(lua, &sandbox);
  return *static_cast<Sandbox*>(sandbox);
}

// NOLINTBEGIN(cppcoreguidelines-no-malloc, cppcoreguidelines-owning-memory): Lua asks for realloc
void* Sandbox::allocate(void* sandbox, void* block, std::size_t old_size, std::size_t size) {
  Sandbox& self = *static_cast<Sandbox*>(sandbox);
  BlockHeader* header = block != nullptr ? static_cast<BlockHeader*>(block) - 1 : nullptr;
  // For a new block, Lua gives the type of what it is making in place of an old size.
  const std::size_t type = block == nullptr ? std::exchange(old_size, 0) : LUA_TNIL;
  if (size == 0) {
    self.bytes_ -= old_size;
    std::free(header);
    return nullptr;
  }
  if (size > max_peak_bytes || self.bytes_ - old_size + size > max_peak_bytes) return nullptr;
  void* resized = std::realloc(header, sizeof *header + size);
  if (resized == nullptr) return nullptr;
  header = static_cast<BlockHeader*>(resized);
  self.bytes_ += size - old_size;
  if (type == LUA_TTABLE || type == LUA_TFUNCTION) header->serial = ++self.serials_;
  if (type == LUA_TSTRING && size >= least_charged_string_bytes) {
    self.budget_ -= static_cast<std::int64_t>(size / string_bytes_per_instruction);
    self.made_long_string_ =
        self.made_long_string_ || size > max_string_bytes + string_overhead_bytes;
    // No error may be raised from here, but the hook can at the very next instruction.
    if (self.made_long_string_) lua_sethook(self.state(), on_count, LUA_MASKCOUNT, 1);
  }
  return header + 1;
}
// NOLINTEND(cppcoreguidelines-no-malloc, cppcoreguidelines-owning-memory)

std::uint64_t Sandbox::serial_of(lua_State* lua, int index) {
  assert(lua_istable(lua, index) || (lua_isfunction(lua, index) && !lua_iscfunction(lua, index)));
  return (static_cast<const BlockHeader*>(lua_topointer(lua, index)) - 1)->serial;
}

void Sandbox::refill_budget() {
  budget_ = instructions_per_tick;
  if (lua_gethookcount(state()) != instructions_per_hook)
    lua_sethook(state(), on_count, LUA_MASKCOUNT, instructions_per_hook);
}

void Sandbox::charge(std::int64_t instructions) {
  assert(instructions >= 0);
  budget_ -= std::min(instructions, instructions_per_tick + 1);
  if (!is_over_budget()) return;
  // From now on every instruction fails, so no pcall can keep the script going.
  lua_sethook(state(), on_count, LUA_MASKCOUNT, 1);
  fail(state(),
       fmt::format("it has run for over {} instructions in one tick", instructions_per_tick));
}

void Sandbox::check_limits() {
  if (std::exchange(made_long_string_, false))
    fail(state(), fmt::format("it has made a string of over {} KiB", max_string_bytes >> 10));
  if (bytes_ <= max_memory_bytes) return;
  lua_gc(state(), LUA_GCCOLLECT);
  budget_ -= collection_cost;
  if (bytes_ > max_memory_bytes) fail(state(), out_of_memory());
}

void Sandbox::on_count(lua_State* lua, lua_Debug* /*where*/) {
  of(lua).charge(lua_gethookcount(lua));
  of(lua).check_limits();
}

int Sandbox::on_error(lua_State* lua) {
  ScriptError& raised = of(lua).raised_ = {};
  lua_Debug call;
  for (int level = 0, listed = 0;
       listed < max_traceback_calls && lua_getstack(lua, level, &call) != 0; ++level) {
    lua_getinfo(lua, "Sln", &call);
    if (call.currentline <= 0) continue;
    if (listed++ == 0) raised.line = call.currentline;
    raised.traceback += (listed > 1 ? ", from " : "") + describe_call(call);
  }
  return 1;
}

std::optional<ScriptError> Sandbox::call(Thunk thunk, const void* work) {
  struct Call {
    Thunk thunk;
    const void* work;
  } call{thunk, work};
  lua_State* lua = state();
  if (lua_checkstack(lua, 3) == 0) return ScriptError{.cause = out_of_memory()};
  const int top = lua_gettop(lua);
  lua_pushcfunction(lua, on_error);
  lua_pushcfunction(lua, [](lua_State* inner) {
    const Call& what = *static_cast<const Call*>(lua_touserdata(inner, 1));
    lua_settop(inner, 0);
    what.thunk(inner, what.work);
    of(inner).check_limits();
    return 0;
  });
  lua_pushlightuserdata(lua, &call);
  const int status = lua_pcall(lua, 1, 0, top + 1);
  std::optional<ScriptError> error =
      status == LUA_OK ? std::nullopt : std::optional(take_error(status));
  lua_settop(lua, top);
  return error;
}

ScriptError Sandbox::take_error(int status) {
  ScriptError error = std::exchange(raised_, {});
  made_long_string_ = false;
  if (status == LUA_ERRMEM) return {.cause = out_of_memory()};
  lua_State* lua = state();
  std::string_view cause =
      lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "an error that is not a string";
  // Lua begins most messages with the place, which is the better one where it differs.
  if (cause.starts_with(file_name_ + ":")) {
    const std::string_view rest = cause.substr(file_name_.size() + 1);
    const std::size_t colon = rest.find(": ");
    if (const auto line = parse_integer(rest.substr(0, colon)); line && colon != rest.npos) {
      error.line = static_cast<int>(*line);
      cause = rest.substr(colon + 2);
    }
  }
  error.cause = plain_line(cause, max_cause_bytes);
  error.traceback = plain_line(error.traceback, max_traceback_calls * max_cause_bytes);
  return error;
}

std::optional<ScriptError> Sandbox::load(std::string_view source, void (*prepare)(lua_State*)) {
  return protect([&](lua_State* lua) {
    open_standard_library(lua);
    prepare(lua);
    // Only text, as Lua does not check bytecode.
    const std::string chunk_name = "=" + file_name_;
    if (luaL_loadbufferx(lua, source.data(), source.size(), chunk_name.c_str(), "t") != LUA_OK)
      lua_error(lua);
    lua_call(lua, 0, 0);
  });
}

void fail(lua_State* lua, std::string_view cause) {
  push_text(lua, cause);
  lua_error(lua);
  std::abort();  // lua_error does not return, though it is not marked so
}

std::string_view check_text(lua_State* lua, int index) {
  std::size_t size = 0;
  const char* text = luaL_checklstring(lua, index, &size);
  return {text, size};
}

}  // namespace tallyho::game::lua
