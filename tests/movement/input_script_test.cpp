#include "shared/input_script/input_script.hpp"

#include <gtest/gtest.h>

#include "tests/movement/runner.hpp"
#include "tests/support/errors.hpp"

namespace tallyho::test {
namespace {

std::vector<Input> parse_script(std::string_view text) {
  return parse_input_script(text, "run.csv");
}

TEST(InputScript, GivesOneInputForEachTick) {
  const Input run{.forward = 127, .right = -64, .yaw = quarter_turn, .pitch = -quarter_turn / 2};
  EXPECT_EQ(parse_script("ticks,forward,right,yaw,pitch,buttons\n"
                         "2,1,-0.5,450,-45,\n"
                         "1,,,,,jump+crouch\n"),
            (std::vector{run, run, press(Button::jump, press(Button::crouch))}));
  EXPECT_EQ(parse_script("ticks\n3"), std::vector<Input>(3));
}

TEST(InputScript, ReadsFilesAsPeopleSaveThem) {
  const auto clean = parse_script("ticks,forward,yaw,buttons\n2,0.5,22.5,jump+fire\n1,0,0,\n");
  for (const char* text : {
           "ticks;forward;yaw;buttons\n2;0,5;22,5;jump+fire\n1;0;0;;;\n",
           "ticks\tforward\tyaw\tbuttons\n2\t0,5\t22.5\tjump fire\n1\t\t\t\n",
           "sep=;\nticks;forward;yaw;buttons\n2;0,5;22,5;jump+fire\n1",
           "\"SEP=|\"\nticks|forward|yaw|buttons\n2|0,5|22,5|jump+fire\n1",
           "\"ticks\",\"forward\",\"yaw\",\"buttons\"\n\"2\",\"0,5\",\"22,5\",\"jump, fire\"\n1",
           "Ticks, FORWARD ,Yaw,Buttons\n 2 , .5, +2.25e1, Jump + FIRE\n1.0",
           "buttons,yaw,ticks,forward\njump+fire,22.5,2,0.5\n,,1\n",
           "My \"best run,,\n\n,,,\nticks,forward,yaw,buttons,,\n2,.5,22.5,jump+fire,,\n,,,\n1",
           "ticks,Remarks,forward,yaw,buttons\n2,\"up, and away\",.5,\u2212337.5,jump+fire\n1,rest",
           "Strafe test, yaw, pitch and all\nticks,forward,yaw,buttons\n2,0.5,22.5,jump+fire\n1",
           "# ticks, yaw\nticks,forward,yaw,buttons\n2,0.5,22.5,jump+fire\n\"# a, b\",,\n// c\n\n1",
           ";ticks;forward;yaw;buttons\n;2;0,5;22,5;jump+fire\n;1",
       }) {
    EXPECT_EQ(parse_script(text), clean) << text;
  }
}

TEST(InputScript, NamesTheFileTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "1: there is no header"},
      {"64,1,0,90,0,\n", "1: a row comes before the header"},
      {"title\nticks,yaw\n", "2: there are no rows after the header"},
      {"\nticks,foward\n1,1", "2: unknown column 'foward'; did you mean 'forward'?"},
      {"tick,forward\n1,1", "1: unknown column 'tick'; did you mean 'ticks'?"},
      {"ticks,strafe\n1,1", "1: unknown column 'strafe'; the choices are ticks forward"},
      {"ticks,yaw,Yaw\n1,1,1", "1: the column 'yaw' appears twice"},
      {"forward,yaw\n1,1", "1: the header has no column 'ticks'"},
      {"ticks,buttons\n1,jupm", "2: unknown button 'jupm'; did you mean 'jump'?"},
      {"ticks,forward\n1,1\n1,0,5",
       "3: 3 cells, but the header has 2; write decimals with a point"},
      {"ticks,forward,right,yaw,pitch,buttons\n1,0,5,0,0,0", "2: right: '5' is outside -1 to 1"},
      {"ticks,yaw,pitch,buttons\n1,22,5,0,", "2: buttons: '0' is a number, not words; write"},
      {"ticks,yaw,note\n1,22,5", "2: note: '5' is a number, not words; write"},
      {"ticks,yaw,pitch\n1,22,5,", "2: 4 cells, but the header has 3; write decimals"},
      {"ticks,,yaw\n1,2,3", "2: '2' is in a column that has no name"},
      {"ticks,yaw\n1,nan", "2: yaw: 'nan' is not a number"},
      {"ticks,yaw\n1,1e30", "2: yaw: '1e30' is outside"},
      {"ticks,yaw\n1,\"90", "2: a quote is never closed"},
      {"ticks,yaw\n,90", "2: ticks: the cell is empty"},
      {"ticks\n0", "2: ticks: '0' is outside 1 to 460800"},
      {"ticks\n1.5", "2: ticks: '1.5' is not a whole number"},
      {"ticks;yaw\n1.000;0", "2: ticks: '1.000' could be thousands or decimals"},
      {"ticks\n460800\n1", "3: the rows add up to more than 460800 ticks"},
      {"ticks\n" + std::string(5000, '1'), "2: the line is longer than 4096 bytes"},
  };
  for (const auto& entry : cases) {
    const std::string error = error_from([&] { parse_script(entry.first); });
    EXPECT_TRUE(error.starts_with("run.csv:" + entry.second)) << error << "\nnot " << entry.second;
  }
}

}  // namespace
}  // namespace tallyho::test
