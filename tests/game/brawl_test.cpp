#include <algorithm>

#include "tests/game/allocations.hpp"
#include "tests/game/scene.hpp"

namespace tallyho::game {
namespace {

/// Twelve players in a small pen, with animals, pressing buttons at random.
class Brawl : public Scene {
 public:
  Brawl(Tick start, const std::shared_ptr<const Arena>& pen, int time_limit_ms = 25000) {
    first_tick = start;
    settings.match.score_limit = 1000;
    settings.match.max_bodies = 8;
    settings.combat.respawn_ms = 2000;
    settings.medic.pack_life_ms = 5000;
    settings.medic.pack_reach = 64;
    settings.medic.revive_reach = 256;
    settings.sim.skills[Skill::first_aid].level_xp = {1, 2, 4, 8};
    settings.animals.fox.harmless_ms = 1000;
    spawns.foxes = {{.position = {0, 100, 0}}};
    spawns.chickens = {{.position = {100, 0, 0}}, {.position = {-100, 0, 0}}};
    use_arena(pen);
    settings.match.time_limit_ms = time_limit_ms;
    for (int i = 0; i < 12; ++i) join({"brawler", {}, static_cast<PlayerClass>(i / 2 % 2)});
  }

  static std::shared_ptr<const Arena> make_pen() {
    Scene scene;
    for (const float at : {-170.0F, 160.0F}) {
      scene.add_wall(at, 10);
      scene.add_solid({{-768, at, 0}, {768, at + 10, 256}});
    }
    scene.yard.spawns = {{{.position = {-100, -100, 0}}}, {{.position = {100, 100, 0}}}};
    scene.yard.dens = {{.position = {100, -100, 0}}};
    return scene.arena();
  }

  void decide() {
    for (Slot slot = 0; slot < 12; ++slot) {
      if (random_.chance(0.001F)) {
        match().choose(slot, static_cast<Team>(random_.below(2)),
                       static_cast<PlayerClass>(random_.below(2)));
      }
      if (random_.chance(0.01F)) match().say(slot, "tallyho", false);
      if (!random_.chance(0.1F)) continue;
      command(slot).input = {
          .forward = full_axis,
          .yaw = wrap_angle(random_.below(65536)),
          .pitch = from_degrees(random_.between(-10, 30)),
          .buttons = static_cast<Buttons>(random_.below(128) & random_.below(128))};
      command(slot).rewind = random_.below(20 * rewind_steps_per_tick);
    }
  }

  /// Every event and position of half a minute.
  std::vector<float> play() {
    std::vector<float> story;
    for (int tick = 0; tick < 30 * second; ++tick) {
      decide();
      run(1);
      story.push_back(static_cast<float>(match().events().size()));
      for (const Entity& each : match().entities()) {
        const Vec3 at = each.pose.position;
        story.insert(story.end(), {at.x, at.y, at.z, static_cast<float>(each.status.health)});
      }
    }
    return story;
  }

 private:
  Random random_{11};
};

/// Either end of a number's range, or either truth value. Empty for any other setting.
std::string extreme_of(const Setting& setting, Random& random) {
  const auto words = split(
      setting.type == SettingType::boolean ? "false to true" : std::string_view(setting.allowed),
      " ");
  if (setting.type != SettingType::number && setting.type != SettingType::boolean) return "";
  return std::string(words.at(random.chance(0.5F) ? 0 : 2));
}

TEST(Brawling, SurvivesAnyChangeOfSettingsThatIsAllowedInMidMatch) {
  Brawl brawl(0, Brawl::make_pen());
  MatchSettings described = brawl.settings;
  SettingTable table;
  describe(table, described);
  Random random(3);
  int changes = 0;
  for (const Setting& setting : table.all()) {
    const std::string extreme = extreme_of(setting, random);
    if (extreme.empty() || takes_effect(setting.key) != TakesEffect::now ||
        setting.key == "match.score_limit")
      continue;
    for (const std::string& value : {extreme, setting.print()}) {
      brawl.match().change_settings({{setting.key, value}});
      ASSERT_EQ(
          std::ranges::count(values_of(brawl.match().settings()), std::pair(setting.key, value)),
          1);
      for (int tick = 0; tick < 3; ++tick) {
        brawl.decide();
        brawl.command(0).has_earlier_settings = tick == 0;
        brawl.run(1);
      }
    }
    ++changes;
    for (const Entity& each : brawl.match().entities())
      ASSERT_TRUE(is_finite(each.pose.position)) << setting.key;
  }
  EXPECT_GT(changes, 150);
  EXPECT_EQ(brawl.match().phase(), Phase::play);
}

TEST(Brawling, PlaysTheSameWhateverTheClockSays) {
  const auto pen = Brawl::make_pen();
  Brawl first(0, pen);
  const std::vector<float> story = first.play();
  for (const EventType type : {EventType::killed, EventType::revived, EventType::pack_credited,
                               EventType::grenade_exploded, EventType::picked_up}) {
    EXPECT_GT(first.count(type), 0) << name_of(type);
  }
  for (const Tick limit : {Tick{1} << 31, Tick{1} << 32}) {
    for (const Tick wrap : {limit, limit * second / 1000}) {
      EXPECT_TRUE(Brawl(wrap - Tick{10} * second, pen).play() == story) << wrap;
    }
  }
}

TEST(Brawling, StateLeavesThePredictionExactlyWhenAnInterventionIsCounted) {
  Brawl brawl(0, Brawl::make_pen());
  int corrections = 0;
  for (int tick = 0; tick < 30 * second; ++tick) {
    const std::vector before(brawl.match().players().begin(), brawl.match().players().end());
    brawl.decide();
    brawl.run(1);
    for (const Player& old : before) {
      const Player& now = brawl.player(old.slot());
      const Input input = brawl.command(old.slot()).input;
      const PlayerState predicted =
          step(old.state, input, brawl.settings.sim, brawl.arena()->world).state;
      const bool counted = now.interventions.count != old.interventions.count;
      ASSERT_EQ(first_difference(predicted, now.state).has_value(), counted)
          << "tick " << tick << ", " << name_of(now.interventions.latest);
      corrections += counted ? 1 : 0;
    }
    ASSERT_TRUE(std::ranges::is_sorted(brawl.match().entities(), {}, &Entity::id));
  }
  EXPECT_GT(corrections, 50);
}

TEST(Brawling, AllocatesNothingOnceWarm) {
  Brawl brawl(0, Brawl::make_pen(), 600000);
  std::vector<UserCommand> commands(12);
  const auto allocations_over = [&](int ticks) {
    int allocations = 0;
    for (int tick = 0; tick < ticks; ++tick) {
      brawl.decide();
      for (Slot slot = 0; slot < 12; ++slot) commands[slot] = brawl.command(slot);
      brawl.match().clear_events();
      allocations += allocations_in([&] { brawl.match().step(commands); });
    }
    return allocations;
  };
  // Buffers grow whenever a tick is the busiest so far, so warming up takes a while.
  int half_minutes = 0;
  while (half_minutes < 8 && allocations_over(30 * second) > 0) ++half_minutes;
  EXPECT_GT(half_minutes, 0);
  EXPECT_LT(half_minutes, 8);
  EXPECT_EQ(brawl.match().phase(), Phase::play);
}

}  // namespace
}  // namespace tallyho::game
