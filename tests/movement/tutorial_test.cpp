#include <filesystem>

#include <gtest/gtest.h>

#include "shared/sim/movement/ability.hpp"
#include "tests/support/process.hpp"

namespace tallyho::test {
namespace {

/// Presses `fly` on every other tick for three seconds, and tells of each dash.
constexpr std::string_view dash_program = R"(
#include <cstdio>
using namespace tallyho;
int main() {
  const World world({{Brush{{{-9000, -9000, -9}, {9000, 9000, 0}}}}});
  SimSettings settings;
  SettingTable table;
  describe(table, settings);
  if (!table.assign("movement.dash_speed=1600")) return 1;
  PlayerState state;
  for (int tick = 0; tick < 192; ++tick) {
    const Input input{.yaw = quarter_turn, .buttons = tick % 2 ? Buttons{} : bit_of(Button::fly)};
    const StepResult result = step(state, input, settings, world);
    state = result.state;
    if (result.fired.contains(Ability::dash)) std::printf("%d: %g\n", tick, state.velocity.y);
  }
}
)";

/// An #include of each source file that `step` needs.
std::string as_one_unit(const std::filesystem::path& shared) {
  std::string unit;
  for (const char* folder : {"util", "sim/collision", "sim/math", "sim/movement", "sim/movers"}) {
    for (const auto& entry : std::filesystem::directory_iterator(shared / folder)) {
      const std::filesystem::path& file = entry.path();
      const bool needless = file.stem() == "brush_builder" || file.stem() == "whole_file";
      if (file.extension() == ".cpp" && !needless) unit += "#include \"" + file.string() + "\"\n";
    }
  }
  return unit;
}

TEST(Tutorial, ItsPatchAddsADashThatWorks) {
  if (from_name<Ability>("dash")) GTEST_SKIP() << "the tutorial has been followed in this tree";
  const TempFolder copy;
  for (const char* folder : {"shared", "protocol", "client-stub", "server/ops/live/page"}) {
    std::filesystem::create_directories(copy.file(folder));
    std::filesystem::copy(project_file(folder), copy.file(folder),
                          std::filesystem::copy_options::recursive);
  }
  const Outcome patched =
      Process({"git", "-C", copy.path(), "apply", project_file("docs/add-an-ability.md")}).finish();
  ASSERT_EQ(patched.exit_code, 0) << patched.err;
  const Outcome generated = Process({copy.file("protocol/schema/generate_enums.py")}).finish();
  ASSERT_EQ(generated.exit_code, 0) << generated.err;

  const std::string source = as_one_unit(copy.file("shared")).append(dash_program);
  const Outcome compiled =
      Process({CXX_COMPILER, "-std=c++20", "-O0", "-I" + copy.path(),
               copy.write("dash.cpp", source), "-o", copy.file("dash"), "-lfmt"})
          .finish();
  ASSERT_EQ(compiled.exit_code, 0) << compiled.err;

  // Far over the cap, less a tick of friction; and again after 0.25 s of running and 2 s of rest.
  EXPECT_EQ(Process({copy.file("dash")}).finish().out, "0: 1500\n144: 1500\n");
}

}  // namespace
}  // namespace tallyho::test
