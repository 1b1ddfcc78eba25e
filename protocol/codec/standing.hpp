// A line of the scoreboard to the wire and back, for bulletins and for recordings.
#pragma once

#include <messages_generated.h>

#include "protocol/codec/wire_types.hpp"

namespace tallyho::protocol {

inline flatbuffers::Offset<wire::Standing> write_standing(Builder& out, const Standing& row) {
  assert(!row.skills.empty());
  const auto name = out.CreateString(row.name);
  const auto added = write_each<wire::SkillProgress>(
      out, std::span(row.skills).subspan(1),
      [](SkillProgress skill) { return wire::SkillProgress(skill.xp, skill.level); });
  return wire::CreateStanding(out, row.slot, name, to_wire(row.team), to_wire(row.player_class),
                              row.score, row.kills, row.deaths, row.skills[0].xp,
                              row.skills[0].level, row.bot, added);
}

/// Its slot is for the caller to check.
inline Standing read_standing(Checker& check, const wire::Standing& from) {
  Standing row{.slot = from.slot(),
               .name = Checker::line(from.name(), max_name_bytes),
               .team = static_cast<Team>(from.team()),
               .player_class = static_cast<PlayerClass>(from.player_class()),
               .score = from.score(),
               .kills = from.kills(),
               .deaths = from.deaths(),
               .skills = {{from.first_aid_xp(), from.first_aid_level()}},
               .bot = from.bot()};
  check.each(from.added_skills(), 256, [&](const wire::SkillProgress* skill) {
    row.skills.push_back({skill->xp(), skill->level()});
  });
  return row;
}

}  // namespace tallyho::protocol
