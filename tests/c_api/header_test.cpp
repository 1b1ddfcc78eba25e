// The numbers in tallyho.h and in the C# binding are written out, so hold them to their source.
#include <map>

#include <gtest/gtest.h>

#include "protocol/codec/messages.hpp"
#include "shared/util/io/file.hpp"
#include "tests/support/files.hpp"

namespace tallyho::c_api {
namespace {

using Constants = std::map<std::string, int>;

std::string without_case_or_gaps(std::string_view name) {
  std::string plain;
  for (const char c : name) {
    if (c != '_') plain += static_cast<char>(std::tolower(c));
  }
  return plain;
}

std::string source_of(std::string_view relative) {
  return read_file(test::project_file(relative), 1 << 20);
}

Constants in_header(const std::string& prefix) {
  const std::string text = source_of("client-stub/c_api/tallyho.h");
  const auto words = split(text, " \n,");
  Constants found;
  for (std::size_t i = 0; i + 2 < words.size(); ++i) {
    if (!words[i].starts_with(prefix) || words[i + 1] != "=") continue;
    found[without_case_or_gaps(words[i].substr(prefix.size()))] =
        std::stoi(std::string(words[i + 2]));
  }
  std::erase_if(found, [](const auto& constant) { return constant.first == "none"; });
  return found;
}

Constants in_binding(const std::string& name) {
  const std::string text = source_of("client-stub/bindings/csharp/Tallyho.cs");
  const std::size_t start = text.find('{', text.find("enum " + name + " ")) + 1;
  const std::string body = text.substr(start, text.find('}', start) - start);
  Constants found;
  int next = 0;
  for (const std::string_view item : split(body, ",")) {
    const auto words = split(item, " \n=");
    if (words.size() == 2) next = std::stoi(std::string(words[1]));
    found[without_case_or_gaps(words.at(0))] = next++;
  }
  found.erase("none");
  return found;
}

template <typename Enum>
void expect_values_of(
    const std::string& prefix, int (*number)(int) = [](int i) { return i; }) {
  Constants ours;
  for (const std::string_view name : names_of(Enum{})) {
    ours.emplace(without_case_or_gaps(name), number(static_cast<int>(ours.size())));
  }
  const Constants theirs = in_header(prefix);
  EXPECT_FALSE(theirs.empty()) << prefix;
  for (const auto& [name, value] : theirs) EXPECT_EQ(value, ours.at(name)) << prefix << name;
}

TEST(Header, NumbersAreTheWires) {
  expect_values_of<EventType>("TALLYHO_EVENT_");
  expect_values_of<Ability>("TALLYHO_ABILITY_");
  expect_values_of<EntityKind>("TALLYHO_KIND_");
  expect_values_of<Phase>("TALLYHO_PHASE_");
  expect_values_of<PlayerClass>("TALLYHO_CLASS_");
  expect_values_of<Team>("TALLYHO_TEAM_", [](int i) { return i + 1; });
  expect_values_of<protocol::Reason>("TALLYHO_END_", [](int i) { return i + 1; });
  expect_values_of<Button>("TALLYHO_BUTTON_", [](int i) { return 1 << i; });
}

TEST(Header, TheBindingHasTheSameNumbers) {
  const std::pair<std::string, std::string> enums[] = {
      {"EVENT", "MatchEventType"}, {"ABILITY", "Ability"},   {"KIND", "Kind"},
      {"PHASE", "Phase"},          {"CLASS", "PlayerClass"}, {"TEAM", "Team"},
      {"END", "EndReason"},        {"BUTTON", "Buttons"},    {"FLAG", "PoseFlags"},
      {"SPACE", "WorldSpace"}};
  for (const auto& [prefix, name] : enums) {
    EXPECT_EQ(in_binding(name), in_header("TALLYHO_" + prefix + "_")) << name;
  }
}

}  // namespace
}  // namespace tallyho::c_api
