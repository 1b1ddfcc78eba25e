#include <fmt/core.h>
#include <gmock/gmock.h>

#include "server/game/modes/lua/pattern_cost.hpp"
#include "server/game/modes/modes.hpp"
#include "shared/util/error.hpp"
#include "tests/game/scene.hpp"

namespace tallyho::game {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Empty when it loads.
std::string load_error(const std::string& source) {
  try {
    require_loadable({"s", source}, "dir/s.lua", {}, {});
    return "";
  } catch (const InputError& error) {
    return error.what();
  }
}

TEST(Sandbox, AScriptThatDoesNotLoadIsNamedWithItsLine) {
  EXPECT_THAT(load_error("local a = 1\nlocal b = = 2"),
              HasSubstr("dir/s.lua:2: unexpected symbol"));
  EXPECT_EQ(load_error("\n\nerror('no')"), "dir/s.lua:3: no");
  EXPECT_EQ(load_error("\nerror({})"), "dir/s.lua:2: an error that is not a string");
  EXPECT_EQ(load_error("tallyho.on('kiled', print)"),
            "dir/s.lua:1: there is no event 'kiled'; did you mean 'killed'?");
  EXPECT_THAT(load_error("tallyho.players()"), HasSubstr("s.lua:1: there is no match"));
  EXPECT_THAT(load_error("\x1bLua"), HasSubstr("attempt to load a binary chunk"));
}

TEST(Sandbox, NothingReachesOutside) {
  EXPECT_EQ(load_error(R"(
    for _, name in ipairs{"io", "os", "package", "require", "dofile", "loadfile", "load", "debug",
                          "collectgarbage", "coroutine", "xpcall"} do
      assert(_G[name] == nil, name)
    end
    assert(string.dump == nil and ("").dump == nil))"),
            "");
}

TEST(Sandbox, EveryWayToRunForEverIsStopped) {
  for (const char* source :
       {"while true do end", "while true do pcall(function() while true do end end) end",
        "local function f() return f() end f()",
        "local x <close> = setmetatable({}, {__close = function() while true do end end})",
        "(''):rep(1e18)", "table.move({}, 1, 1e18, 1)",
        "table.concat(setmetatable({}, {__index = table.concat}), '', 1, 1e18)",
        "table.sort(setmetatable({}, {__len = function() return 1e9 end}))",
        "(('a'):rep(5000)):find('.-.-.-.-.-b')",
        "(('a'):rep(50)):gsub(('a?'):rep(50) .. ('a'):rep(50), '')",
        "for _ in (('('):rep(60000)):gmatch('%b()') do end",
        "local s = ('x'):rep(60000) while true do local _ = s:upper() end"}) {
    EXPECT_THAT(load_error(std::string("local _; ") + source),
                HasSubstr("s.lua:1: it has run for over"))
        << source;
  }
  EXPECT_THAT(load_error("setmetatable({}, {__gc = print})"), HasSubstr("may not use __gc"));
  EXPECT_THAT(
      load_error("table.insert(setmetatable({}, {__len = function() return 1e18 end}), 1, 1)"),
      HasSubstr("only at its end"));
  EXPECT_THAT(load_error("local function f() return 1 + f() end f()"), HasSubstr("s.lua:1: "));
}

TEST(Sandbox, AHoardIsStoppedWithItsLine) {
  EXPECT_THAT(load_error("local s = 'x'\nwhile true do s = s .. s end"),
              HasSubstr("s.lua:2: it has made a string of over 64 KiB"));
  EXPECT_THAT(load_error("local _ = ('x'):rep(1e10)"),
              HasSubstr("s.lua:1: it would make a string"));
  EXPECT_THAT(
      load_error("local t = {}\nfor i = 1, 1e9 do t[i] = ('x'):rep(60):rep(100) .. i end"),
      testing::AnyOf(HasSubstr("s.lua:2: it uses over 16 MiB"), HasSubstr("s.lua:2: it has run")));
}

TEST(Sandbox, TheMendedLibraryStillDoesWhatLuasDoes) {
  EXPECT_EQ(load_error(R"(
    local a, b = {}, {}
    local t = { [b] = 1, [a] = 1, z = 1, y = 1, [2] = 1, [1.5] = 1, [true] = 1, [-1] = 1 }
    local wanted, seen = { true, -1, 1.5, 2, "y", "z", a, b }, 0
    for key in pairs(t) do seen = seen + 1; assert(key == wanted[seen]) end
    assert(seen == 8)
    for i = 0, 8 do assert(next(t, wanted[i]) == wanted[i + 1]) end
    seen = 0
    for key in pairs(t) do t[key], t.z, seen = nil, nil, seen + 1 end
    assert(seen == 7 and next(t) == nil)

    local list = { "bb", "a", "cc", "d" }
    table.sort(list, function(x, y) return #x < #y end)
    assert(table.concat(list, " ") == "a d bb cc")
    table.sort(list)
    table.insert(list, 2, "x")
    assert(table.remove(list, 1) == "a" and select("#", table.unpack(list)) == 4)
    table.sort(list, function() return true end)

    assert(("k = v"):match("^(%w+)%s*=%s*(.-)$") == "k" and ("a.b"):find(".", 1, true) == 2)
    assert(("a b"):gsub("%f[%w]%w", "<%0>") == "<a> <b>" and ("%d%%"):format(5) == "5%")
    assert(("%s"):format(a) == tostring(a) and not tostring(a):find("0x"))
    assert(not pcall(string.format, "%p", a) and not pcall(string.find, "a", "[a"))
    for _ = 1, 100 do
      local n, x = math.random(3, 5), math.random()
      assert(n >= 3 and n <= 5 and x >= 0 and x < 1)
    end)"),
            "");
}

TEST(PatternCost, IsSmallWhereTheMatchIsQuickHoweverBadItCouldHaveBeen) {
  const std::string line = std::string(100, 'a') + " " + std::string(99, ' ');
  EXPECT_LT(lua::pattern_cost(line, "(.-) (.-) (.*)", 0, lua::Search::first, 1000000), 1000);
  EXPECT_GT(lua::pattern_cost(line, "(.-) (.-) (.*)!", 0, lua::Search::first, 1000000), 1000000);
  EXPECT_EQ(lua::pattern_cost(line, "(a)%1", 0, lua::Search::first, 1000), std::nullopt);
}

class FailingScript : public SceneTest {};

TEST_F(FailingScript, IsLoggedWithATracebackAndLeftOutWhileTheOthersGoOn) {
  ruleset.mode = {"bad", R"(local function inner() while true do end end
    tallyho.on("start", function()
      tallyho.hud("a", { text = "a" })
      tallyho.add_object{ position = tallyho.base("red") }
    end)
    tallyho.on("tick", function() inner() end))"};
  ruleset.plugins = {{"good", "tallyho.after(0.5, function() print('still here') end)"}};
  const Slot ada = soldier(red, {0, 0, 0});
  soldier(blue, {200, 0, 0}, 1);
  run(1);
  EXPECT_EQ(log(),
            "Script_Error: bad.lua:1: it has run for over 1000000 instructions in one tick; "
            "traceback: bad.lua:1 in inner, from bad.lua:6\n");
  EXPECT_EQ(match().hud().size(), 1);
  run(second);
  EXPECT_THAT(log(), HasSubstr("Script_Stopped: bad.lua has failed 5 times"));
  EXPECT_EQ(std::ranges::count(log(), '\n'), 7);
  EXPECT_THAT(log(), HasSubstr("Script: good: still here"));
  EXPECT_TRUE(match().hud().empty());
  EXPECT_EQ(match().entities().size(), 2);
  press(ada, Button::fire);
  EXPECT_EQ(match().team_score(red), 1);

  match().clear_events();
  match().change_arena(arena(), {}, ruleset);
  EXPECT_EQ(match().hud().size(), 1) << "the next match gives it another go";
}

TEST_F(FailingScript, ThatFailsOnlyNowAndThenIsKept) {
  ruleset.mode = {"rare", "tallyho.every(20, function() error('again') end)"};
  run(130 * second);
  EXPECT_EQ(std::ranges::count(log(), '\n'), 6);
  EXPECT_THAT(log(), Not(HasSubstr("Script_Stopped")));
}

TEST_F(FailingScript, ThatHoardsALittleEachTickIsStopped) {
  ruleset.mode = {"hoard", R"(local kept = {}
    tallyho.on("tick", function() for _ = 1, 2000 do kept[#kept + 1] = { 1, 2, 3 } end end))"};
  run(2 * second);
  EXPECT_THAT(log(),
              HasSubstr("hoard.lua:2: it uses over 16 MiB of memory; traceback: hoard.lua:2"));
  EXPECT_THAT(log(), HasSubstr("Script_Stopped"));
}

TEST_F(FailingScript, WhoseHandlersOnlyCauseEachOtherEndsItsTick) {
  ruleset.mode = {"echo", R"(
    tallyho.on("damage", function(e) e.target:hurt(1) e.target:heal(9) end)
    tallyho.on("damaged", function(e) e.target:heal(9) e.target:hurt(1) end))"};
  const Slot ada = soldier(red, {0, 0, 0});
  soldier(blue, {200, 0, 0});
  press(ada, Button::fire);
  EXPECT_THAT(log(), HasSubstr("it has run for over"));
}

/// Each function and method, with arguments of every wrong kind, in a match that goes on.
TEST_F(FailingScript, CannotBreakTheMatchWithAnyArguments) {
  ruleset.mode = {"fuzz", R"lua(
    local functions, values, calls = {}, {}, 0
    tallyho.on("start", function()
      for name, f in pairs(tallyho) do
        if name ~= "on" and name ~= "every" and name ~= "cancel" then functions[#functions + 1] = f end
      end
      local at = { x = 0, y = 0, z = 0 }
      local flag, zone = tallyho.add_object{ position = at }, tallyho.add_zone{ position = at }
      for name in ("give_to drop move_to remove players"):gmatch("%S+") do
        functions[#functions + 1] = flag[name]
      end
      values = { flag, zone, at, 0, 1, -1, 0.5, 1e300, 0 / 0, math.mininteger, true, "", "red",
                 "spectator", "medic", "fox", "shotgun", "first_aid", "\255\0", {}, { x = 1e5, y = 0, z = -1e5 },
                 { position = at }, { at = zone, to = "red" }, { min = at, max = at } }
    end)
    tallyho.on("joined", function(e)
      for _ = 1, 8 do values[#values + 1] = e.player end
      for name in ([[hurt heal teleport push respawn set_team set_class set_goal deliver_chicken
          give_weapon take_weapon give_ammo add_score add_xp skill load store kick]]):gmatch("%S+") do
        functions[#functions + 1] = e.player[name]
      end
    end)
    local function any() return values[math.random(#values + 8)] end
    tallyho.on("tick", function()
      for _ = 1, 100 do
        local ok, made = pcall(functions[math.random(#functions)], any(), any(), any())
        calls = calls + (ok and 1 or 0)
        if ok and type(made) == "userdata" then values[math.random(2)] = made end
      end
    end)
    tallyho.after(10, function() print(calls > 3000) end))lua"};
  const Slot ada = soldier(red, {0, 0, 0});
  soldier(blue, {20, 0, 0});
  run(5 * second);
  leave(ada);
  run(5 * second);
  EXPECT_EQ(log(), "Script: fuzz: true\n");
}

}  // namespace
}  // namespace tallyho::game
