// The exported functions that read the match, as the last update left it.
#include "client-stub/c_api/exports/boundary.hpp"
#include "client-stub/c_api/structs.hpp"

using namespace tallyho;
using namespace tallyho::c_api;

tallyho_result tallyho_get_player(tallyho_client client, tallyho_player* player) {
  return answer(client, player, [](const FrameClient& frames, const Space& space) {
    return frames.playing() ? std::optional(player_of(frames, space)) : std::nullopt;
  });
}

tallyho_result tallyho_get_entity(tallyho_client client, uint32_t index, tallyho_entity* entity) {
  return answer(client, entity, [&](const FrameClient& frames, const Space& space) {
    const auto& all = frames.others();
    return index < all.size() ? std::optional(to_c(all[index], space)) : std::nullopt;
  });
}

tallyho_result tallyho_get_event(tallyho_client client, uint32_t index, tallyho_event* event) {
  return answer(client, event, [&](const FrameClient& frames, const Space& space) {
    const auto& all = frames.events();
    return index < all.size() ? std::optional(to_c(all[index], space)) : std::nullopt;
  });
}

tallyho_result tallyho_get_standing(tallyho_client client, uint32_t index,
                                    tallyho_standing* standing) {
  return answer(client, standing, [&](const FrameClient& frames, const Space&) {
    const auto& all = frames.standings();
    return index < all.size() ? std::optional(to_c(*all[index], frames.client().scoreboard()))
                              : std::nullopt;
  });
}

tallyho_result tallyho_get_status(tallyho_client client, tallyho_status* status) {
  return answer(client, status,
                [](const FrameClient& frames, const Space&) { return status_of(frames); });
}

tallyho_result tallyho_get_stats(tallyho_client client, tallyho_stats* stats) {
  return answer(client, stats,
                [](const FrameClient& frames, const Space&) { return stats_of(frames); });
}

tallyho_result tallyho_get_entities(tallyho_client client, tallyho_entity* entities,
                                    uint32_t capacity, uint32_t* count) {
  return answer_list(client, entities, capacity, count,
                     [](const FrameClient& frames, const Space& space, const auto& out) {
                       const auto& all = frames.others();
                       return out.fill(all.size(),
                                       [&](std::size_t i) { return to_c(all[i], space); });
                     });
}

tallyho_result tallyho_get_events(tallyho_client client, tallyho_event* events, uint32_t capacity,
                                  uint32_t* count) {
  return answer_list(client, events, capacity, count,
                     [](const FrameClient& frames, const Space& space, const auto& out) {
                       const auto& all = frames.events();
                       return out.fill(all.size(),
                                       [&](std::size_t i) { return to_c(all[i], space); });
                     });
}

tallyho_result tallyho_get_standings(tallyho_client client, tallyho_standing* standings,
                                     uint32_t capacity, uint32_t* count) {
  return answer_list(client, standings, capacity, count,
                     [](const FrameClient& frames, const Space&, const auto& out) {
                       const auto& all = frames.standings();
                       return out.fill(all.size(), [&](std::size_t i) {
                         return to_c(*all[i], frames.client().scoreboard());
                       });
                     });
}

tallyho_result tallyho_get_messages(tallyho_client client, tallyho_message* messages,
                                    uint32_t capacity, uint32_t* count) {
  return answer_list(client, messages, capacity, count,
                     [](const FrameClient& frames, const Space&, const auto& out) {
                       const auto& all = frames.client().game_messages();
                       return out.fill(all.size(), [&](std::size_t i) { return to_c(all[i]); });
                     });
}

tallyho_result tallyho_get_ability(tallyho_client client, uint32_t which,
                                   tallyho_ability* ability) {
  return answer(client, ability, [&](const FrameClient& frames, const Space&) {
    const bool exists = frames.playing() && which > index_of(Ability::walk) &&
                        which < frames.client().settings().abilities.size();
    return exists ? std::optional(ability_of(frames, static_cast<Ability>(which))) : std::nullopt;
  });
}

tallyho_result tallyho_get_abilities(tallyho_client client, tallyho_ability* abilities,
                                     uint32_t capacity, uint32_t* count) {
  return answer_list(client, abilities, capacity, count,
                     [](const FrameClient& frames, const Space&, const auto& out) -> Outcome {
                       if (!frames.playing()) return TALLYHO_NONE;
                       // The first is walking, which never fires.
                       const std::size_t total = frames.client().settings().abilities.size() - 1;
                       return out.fill(total, [&](std::size_t i) {
                         return ability_of(frames, static_cast<Ability>(i + 1));
                       });
                     });
}

tallyho_result tallyho_get_weapons(tallyho_client client, tallyho_weapon* weapons,
                                   uint32_t capacity, uint32_t* count) {
  return answer_list(client, weapons, capacity, count,
                     [](const FrameClient& frames, const Space& space, const auto& out) -> Outcome {
                       if (!frames.playing()) return TALLYHO_NONE;
                       const std::size_t total = frames.client().settings().weapons.size() - 1;
                       return out.fill(total, [&](std::size_t i) {
                         return weapon_of(frames, static_cast<Weapon>(i + 1), space);
                       });
                     });
}

tallyho_result tallyho_get_classes(tallyho_client client, tallyho_class* classes, uint32_t capacity,
                                   uint32_t* count) {
  return answer_list(client, classes, capacity, count,
                     [](const FrameClient& frames, const Space&, const auto& out) -> Outcome {
                       if (!frames.client().welcome()) return TALLYHO_NONE;
                       const ClassTable& all = frames.client().settings().classes;
                       return out.fill(all.size(), [&](std::size_t i) {
                         return class_of(all, static_cast<PlayerClass>(i));
                       });
                     });
}

tallyho_result tallyho_get_skills(tallyho_client client, uint32_t player, tallyho_skill* skills,
                                  uint32_t capacity, uint32_t* count) {
  return answer_list(client, skills, capacity, count,
                     [player](const FrameClient& frames, const Space&, const auto& out) -> Outcome {
                       const auto standing =
                           std::ranges::find(frames.standings(), player, &Standing::slot);
                       if (standing == frames.standings().end()) return TALLYHO_NONE;
                       const SkillTable& all = frames.client().settings().skills;
                       return out.fill(all.size(), [&](std::size_t i) {
                         return skill_of(**standing, all, static_cast<Skill>(i));
                       });
                     });
}

tallyho_result tallyho_get_hud(tallyho_client client, tallyho_hud_item* items, uint32_t capacity,
                               uint32_t* count) {
  return answer_list(client, items, capacity, count,
                     [](const FrameClient& frames, const Space& space, const auto& out) -> Outcome {
                       if (!frames.playing()) return TALLYHO_NONE;
                       const auto& all = frames.client().scoreboard().hud;
                       auto next = all.begin();
                       return out.fill(all.size(), [&](std::size_t /*in order*/) {
                         return hud_item_of(frames, next++->second, space);
                       });
                     });
}

tallyho_result tallyho_get_setting(tallyho_client client, const char* key,
                                   tallyho_setting* setting) {
  if (key == nullptr) return with_client(client, [](auto&&...) { return null_argument("key"); });
  return answer(client, setting,
                [&](const FrameClient& frames, const Space&) -> std::optional<tallyho_setting> {
                  const auto& welcome = frames.client().welcome();
                  if (!welcome) return std::nullopt;
                  for (const auto* list : {&welcome->settings, &welcome->rules}) {
                    for (const auto& candidate : *list) {
                      if (equal_ignoring_case(candidate.first, key)) return to_c(candidate);
                    }
                  }
                  return std::nullopt;
                });
}

tallyho_result tallyho_get_settings(tallyho_client client, tallyho_setting* settings,
                                    uint32_t capacity, uint32_t* count) {
  return answer_list(
      client, settings, capacity, count,
      [](const FrameClient& frames, const Space&, const auto& out) -> Outcome {
        const auto& welcome = frames.client().welcome();
        if (!welcome) return TALLYHO_NONE;
        const std::size_t first_rule = welcome->settings.size();
        return out.fill(first_rule + welcome->rules.size(), [&](std::size_t i) {
          return to_c(i < first_rule ? welcome->settings[i] : welcome->rules[i - first_rule]);
        });
      });
}
