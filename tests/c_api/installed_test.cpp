// What `cmake --install` gives to someone who has no checkout.
#include <filesystem>
#include <map>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "client-stub/c_api/tallyho.h"
#include "shared/util/text.hpp"
#include "tests/support/server_process.hpp"

namespace tallyho::c_api {
namespace {

class Installed : public testing::Test {
 protected:
  void SetUp() override {
    // Moved afterwards, as nothing may remember where it was put.
    shell("cmake --install " BUILD_FOLDER " --prefix $PWD/first && mv first prefix");
  }

  /// Runs in the test's folder, and returns what it printed.
  std::string shell(const std::string& script) {
    const std::string prefix = folder.file("prefix");
    const std::string libraries = prefix + "/" LIBRARY_FOLDER;
    const test::Outcome outcome =
        test::Process(
            {"/bin/bash", "-euo", "pipefail", "-c",
             "cd " + folder.path() + "; PATH=$prefix/bin:$PATH; " + script},
            {"prefix=" + prefix, "examples=" + prefix + "/share/tallyho/examples",
             "LD_LIBRARY_PATH=" + libraries, "PKG_CONFIG_PATH=" + libraries + "/pkgconfig"})
            .finish();
    EXPECT_EQ(outcome.exit_code, 0) << script << "\n" << outcome.out << outcome.err;
    return outcome.out;
  }

  /// Runs an example beside bots, and returns what it printed.
  std::string walk(const std::string& command) {
    const test::ServerProcess server;
    const test::Process bots(server.client_command({"bots", "--count", "3", "--seconds", "90"}));
    std::string out = shell("exec " + command + " " + server.address());
    EXPECT_NE(out.find("other players"), std::string::npos) << out;
    return out;
  }

  test::TempFolder folder;
};

TEST_F(Installed, TheCExampleBuildsWithCMakeAndPlays) {
  shell(
      "cmake -G Ninja -S $examples/c -B build -DCMAKE_PREFIX_PATH=$prefix && cmake --build build");
  walk("build/walk");
}

TEST_F(Installed, TheCExampleBuildsWithPkgConfigAndPlays) {
  shell(
      "cc -std=c99 -Wall -Wextra -Wpedantic -Werror $examples/c/walk.c -o walk "
      "$(pkg-config --cflags --libs tallyho)");
  walk("./walk");
}

TEST_F(Installed, TheCSharpExamplePlays) {
  shell("mcs -warnaserror -out:Walk.exe $examples/csharp/*.cs");
  const std::string out = walk("mono Walk.exe");
  for (const char* part : {"Tallyho plays farm with 64 slots", "triangles of grass, ", "2 coops",
                           "3 jumps, up to 112 health, 10000 ms to respawn",
                           "farm at 64 Hz, 0 mispredictions", "walker: Medic"}) {
    EXPECT_NE(out.find(part), std::string::npos) << out;
  }
}

TEST_F(Installed, TheUnityAndGodotScriptsPlayInStandInsForTheirEngines) {
  const test::ServerProcess server;
  for (const char* engine : {"unity", "godot"}) {
    const std::string out = shell(fmt::format(
        "mcs -warnaserror -out:Game.exe {} $examples/{}/*.cs $examples/csharp/Tallyho.cs && "
        "exec mono Game.exe {}",
        test::project_file("tests/c_api/EngineStandIns.cs"), engine, server.address()));
    EXPECT_TRUE(out.starts_with("moved in a level of ")) << out;
    EXPECT_EQ(out.find(" 0 triangles"), std::string::npos) << out;
    std::filesystem::remove(folder.file("identity.key"));
  }
}

TEST_F(Installed, TheCSharpBindingHasEveryFunctionAndLaysOutEveryStructAsCDoes) {
  EXPECT_EQ(
      shell("grep -oE 'tallyho_[a-z_]+[(]' $prefix/include/tallyho.h | sort -u"),
      shell("grep extern $examples/csharp/Tallyho.cs | grep -oE 'tallyho_[a-z_]+[(]' | sort -u"));

  const std::map<std::string, std::size_t> sizes{
      {"AbilityState", sizeof(tallyho_ability)}, {"Controls", sizeof(tallyho_input)},
      {"Entity", sizeof(tallyho_entity)},        {"GameMessage", sizeof(tallyho_message)},
      {"Level", sizeof(tallyho_level)},          {"LevelVolume", sizeof(tallyho_volume)},
      {"MatchEvent", sizeof(tallyho_event)},     {"Mover", sizeof(tallyho_mover)},
      {"Player", sizeof(tallyho_player)},        {"ServerInfo", sizeof(tallyho_server_info)},
      {"Setting", sizeof(tallyho_setting)},      {"Standing", sizeof(tallyho_standing)},
      {"Stats", sizeof(tallyho_stats)},          {"Status", sizeof(tallyho_status)},
      {"Surface", sizeof(tallyho_surface)},      {"TraceResult", sizeof(tallyho_trace)},
      {"Triangle", sizeof(tallyho_triangle)},    {"WeaponState", sizeof(tallyho_weapon)},
      {"ClassInfo", sizeof(tallyho_class)},      {"SkillState", sizeof(tallyho_skill)},
      {"HudItem", sizeof(tallyho_hud_item)}};
  std::string program = "class Sizes { static void Main() {";
  std::string expected;
  for (const auto& [name, size] : sizes) {
    program += fmt::format(
        "System.Console.WriteLine(\"{0} \" + Tallyho.SizeOf<Tallyho.{0}>.Value);", name);
    expected += fmt::format("{} {}\n", name, size);
  }
  folder.write("Sizes.cs", program + "} }");
  EXPECT_EQ(shell("mcs Sizes.cs $examples/csharp/Tallyho.cs && mono Sizes.exe"), expected);
}

TEST_F(Installed, TheLibraryExportsItsHeaderAndNeedsNothingOfTheServers) {
  const std::string library = " $LD_LIBRARY_PATH/libtallyho.so.1";
  EXPECT_EQ(shell("nm -D --defined-only" + library +
                  " | sed -En 's/.* [^A] ([^@]*)(@@TALLYHO_[0-9]+)?$/\\1/p' | sort"),
            shell("sed -En 's/^TALLYHO_API .* (tallyho_[a-z_]+)[(].*/\\1/p' "
                  "$prefix/include/tallyho.h | sort"));
  EXPECT_EQ(shell("objdump -p" + library + " | awk '/SONAME/ {print $2}'"), "libtallyho.so.1\n");
  const std::string needed = shell("ldd" + library);
  EXPECT_NE(needed.find("libenet"), std::string::npos);
  for (const auto name : split("sqlite libpq spdlog Recast Detour Bullet toml gltf httplib", " ")) {
    EXPECT_EQ(needed.find(name), std::string::npos) << needed;
  }
}

TEST_F(Installed, ManPagesAndCompletionFollowTheHelp) {
  const std::string page = shell("zcat $prefix/share/man/man1/tallyho-server.1.gz");
  EXPECT_NE(page.find(".SS db backup\n"), std::string::npos);
  EXPECT_NE(page.find(".TP\n.B \\-\\-tick\\-rate N\n"), std::string::npos);

  const auto complete = [&](const std::string& words) {
    return shell(". $prefix/share/bash-completion/completions/tallyho-server; COMP_WORDS=(" +
                 words +
                 "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
                 "_tallyho $COMP_WORDS ${COMP_WORDS[-1]}; echo ${COMPREPLY[*]}");
  };
  EXPECT_EQ(complete("tallyho-server db ba"), "backup\n");
  EXPECT_EQ(complete("tallyho-server serve --port 1 --tick"), "--tick-rate\n");
  EXPECT_EQ(complete("tallyho-client rep"), "replay\n");
}

}  // namespace
}  // namespace tallyho::c_api
