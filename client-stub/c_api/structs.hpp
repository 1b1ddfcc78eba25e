// Between the structs of tallyho.h and the client's own types.
#pragma once

#include "client-stub/c_api/frame_client.hpp"
#include "client-stub/c_api/space.hpp"

namespace tallyho::c_api {

struct Side {
  std::optional<Team> team;
  PlayerClass player_class = PlayerClass::soldier;
};

// These fail on a bad value. The first may look up a host, and make a key file.
Result<client::ClientOptions> from_c(const tallyho_options& options);
Result<Input> from_c(const tallyho_input& input, const Space& space);
Result<Side> side_from_c(std::uint32_t team, std::uint32_t player_class);

tallyho_entity to_c(const FrameClient::ShownEntity& entity, const Space& space);
tallyho_event to_c(const FrameClient::ShownEvent& shown, const Space& space);
tallyho_standing to_c(const Standing& standing, const client::Scoreboard& scoreboard);
tallyho_message to_c(const protocol::GameMessage& message);
tallyho_setting to_c(const SettingList::value_type& setting);

// These two only while playing.
tallyho_player player_of(const FrameClient& frames, const Space& space);
tallyho_ability ability_of(const FrameClient& frames, Ability ability);

tallyho_weapon weapon_of(const FrameClient& frames, Weapon weapon, const Space& space);
tallyho_hud_item hud_item_of(const FrameClient& frames, const HudItem& item, const Space& space);

tallyho_class class_of(const ClassTable& classes, PlayerClass player_class);
tallyho_skill skill_of(const Standing& standing, const SkillTable& skills, Skill skill);
tallyho_status status_of(const FrameClient& frames);
tallyho_stats stats_of(const FrameClient& frames);

/// Where the server writes "spectator" for want of a team, this gives none.
std::uint32_t side_to_c(Team team);

/// `field` starts out as zeros, and the last of them stays.
template <std::size_t Size>
void copy_text(char (&field)[Size], std::string_view text) {
  plain_line(text, Size - 1).copy(field, Size - 1);
}

}  // namespace tallyho::c_api
