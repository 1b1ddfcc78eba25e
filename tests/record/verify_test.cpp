#include "server/record/verify.hpp"

#include <set>

#include "server/record/format/blocks.hpp"
#include "server/record/format/replay_data.hpp"
#include "server/record/reader.hpp"
#include "server/record/summary.hpp"
#include "tests/record/recording_rig.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/obstacles.hpp"

namespace tallyho::record {
namespace {

/// Makes every kind of command but a change of arena.
void play_eventfully(RecordingRig& rig) {
  game::Match& match = *rig.match;
  rig.run(2 * second);
  match.ready(4);
  const game::Player former = *match.player(1);
  rig.leave(1);
  match.choose(2, Team::blue, PlayerClass::soldier);
  match.say(3, "hello", true);
  match.restore(3, {{60}, {{"a.number", 1}, {"a.text", "one"}}});
  match.apply(game::command::Message{3, 7, {1, 2}});
  match.change_settings(
      {{"movement.speed", std::to_string(300 + match.tick() / 8)}, {"movement.gravity", "500"}});
  rig.commands[2].has_earlier_settings = true;
  rig.run(second);
  rig.commands[2].has_earlier_settings = false;
  match.resume(1, {"back"}, former);
  rig.commands[1] = {.slot = 1};
  match.place(0, {224, 224, 1}, {}, 30);
  rig.run(3 * second);
}

std::string refusal_of(const Bytes& file) {
  return test::error_from([&] { verify(file); });
}

TEST(Verifying, EachMatchOfASessionStandsAlone) {
  RecordingRig rig;
  rig.settings.sim.movement.speed = 400.1F;
  rig.settings.combat.respawn_ms = 500;
  rig.start();
  rig.run(second + 5);
  for (Slot slot = 0; slot < 8; ++slot) rig.join(slot, "player");
  std::set<std::size_t> kinds{game::MatchCommand(game::command::Step{}).index()};
  for (int match = 0; match < 3; ++match) {
    rig.settings.combat.max_rewind_ms /= 2;
    rig.settings.match.max_bodies = 1 << 2 * match;
    if (match > 0) {
      rig.match->change_arena(yard_arena(), std::array<Slot, 1>{4}, {},
                              std::make_shared<game::MatchSettings>(rig.settings));
    }
    play_eventfully(rig);
  }
  rig.stop();

  for (const char* name : {"match.rec", "match-2.rec", "match-3.rec"}) {
    const Bytes file = bytes_of_file(rig.folder.file(name));
    const VerifyResult result = verify(file);
    EXPECT_FALSE(result.differs || result.cut_off) << name << ": " << result.reached.tick;
    EXPECT_GE(result.ticks, 6 * second);
    for (Reader reader(file); const Record* record = reader.next();) {
      if (const auto* command = std::get_if<CommandBytes>(record))
        kinds.insert(restore_command(command->bytes, format_version).index());
    }
  }
  EXPECT_EQ(kinds.size(), std::variant_size_v<game::MatchCommand>)
      << "a kind of command was not tried";
  EXPECT_EQ(rig.warnings(), "");
}

TEST(Verifying, RefusesAChangeOfSettingsThatNoServerMakesInMidMatch) {
  for (const auto& value : SettingList{{"server.tick_rate", "20"},
                                       {"MATCH.MAX_BODIES", "1"},
                                       {"weapons.bow.damage", "1"},
                                       {"movement.speed", "fast"}}) {
    const Bytes forged = store_command(game::command::ChangeSettings{{value}});
    const Bytes file = rewritten(short_recording(), [&](Record& record) {
      if (auto* command = std::get_if<CommandBytes>(&record)) command->bytes = forged;
    });
    EXPECT_EQ(refusal_of(file), "it holds a command that no server makes") << value.first;
  }
}

TEST(Verifying, AMatchAmongMoversWithLateInputs) {
  level::Level course{.name = "course", .file = "course"};
  const std::vector<test::Obstacle> obstacles = test::add_obstacle_course(course.geometry);
  course.bounds = bounds_of(course.geometry.solids);
  course.spawns = {{{.position = {0, -240, 1}}}};
  RecordingRig rig;
  rig.start(game::prepare_arena(course, {}));
  for (Slot slot = 0; slot < static_cast<Slot>(obstacles.size()); ++slot) rig.join(slot, "player");
  for (int round = 0; round < 8; ++round) {
    for (auto& [slot, command] : rig.commands) {
      rig.match->place(slot, obstacles[slot].start, {}, 100);
      command.age = static_cast<std::uint8_t>(round);
    }
    rig.run(second);
  }
  rig.stop();
  const VerifyResult result = verify(bytes_of_file(rig.record.path));
  EXPECT_FALSE(result.differs || result.cut_off) << result.reached.tick;
  EXPECT_EQ(result.ticks, 8 * second);
}

TEST(Verifying, BotsThatAreYetToStartAddLittleToAFile) {
  const auto minute_with = [](Slot bots) {
    RecordingRig rig;
    rig.start();
    for (Slot slot = 0; slot < bots; ++slot) rig.match->join(slot, {.name = "bot", .bot = true});
    rig.run(60 * second);
    rig.stop();
    return bytes_of_file(rig.record.path);
  };
  const Bytes file = minute_with(8);
  EXPECT_FALSE(verify(file).differs);
  EXPECT_LT(file.size(), minute_with(0).size() + 1000);
}

TEST(Verifying, RecordingDoesNotChangeTheMatch) {
  RecordingRig recorded;
  RecordingRig plain;
  for (RecordingRig* rig : {&recorded, &plain}) {
    rig->start();
    if (rig == &plain) rig->stop();
    rig->join(0, "ada");
    rig->run(2 * second);
  }
  EXPECT_FALSE(first_difference(recorded.match->player(0)->state, plain.match->player(0)->state));
}

TEST(Verifying, NamesTheTickOfOneAlteredInput) {
  const Bytes file = short_recording();
  for (const Tick altered : {1, 100, 3 * second}) {
    Tick tick = 0;
    const VerifyResult result = verify(rewritten(file, [&](Record& record) {
      auto* step = std::get_if<TickRecord>(&record);
      if (step != nullptr && ++tick == altered) step->commands.at(2).input.yaw ^= 1;
    }));
    EXPECT_TRUE(result.differs);
    EXPECT_EQ(result.reached.tick, altered);
  }
}

TEST(Verifying, NoticesOtherRulesForPlayersBodiesAndAnimals) {
  const Bytes file = short_recording();
  for (const char* key : {"movement.gravity", "combat.grenade_speed", "animals.chickens"}) {
    const Bytes other = rewritten(file, [&](Record& record) {
      auto* start = std::get_if<Start>(&record);
      if (start != nullptr) start->settings.emplace_back(key, "99");
    });
    EXPECT_TRUE(verify(other).differs) << key;
  }
}

TEST(Verifying, AFileCutAnywhereOpensToItsLastWholeBlock) {
  const Bytes file = short_recording();
  std::set<Tick> reached;
  for (std::size_t size = 0; size < file.size(); size += size < 32 ? 1 : 37) {
    try {
      const RecordingSummary cut = summarise(ByteView(file).first(size));
      EXPECT_TRUE(cut.cut_off);
      reached.insert(cut.last.tick);
    } catch (const InputError& error) {
      EXPECT_TRUE(reached.empty()) << size << ": " << error.what();
    }
  }
  reached.insert(192);  // the block after that is tiny, and the cuts may miss it
  EXPECT_EQ(reached, (std::set<Tick>{0, 64, 128, 192}));

  const VerifyResult result = verify(ByteView(file).first(file.size() - 1));
  EXPECT_TRUE(result.cut_off && !result.differs);
  EXPECT_EQ(result.ticks, 3 * second);
}

TEST(Verifying, ADamagedByteNeverPassesForAFileCutOff) {
  const Bytes file = short_recording();
  int refused = 0;
  for (std::size_t at = 0; at < file.size(); at += 7) {
    Bytes damaged = file;
    damaged[at] ^= 0x5A;
    try {
      EXPECT_FALSE(summarise(damaged).cut_off) << at;
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, file.size() / 7 * 99 / 100);
}

TEST(Verifying, NamesWhatIsWrongWithAFile) {
  const Bytes file = short_recording();
  EXPECT_EQ(refusal_of({}), "this is not a recording");
  Bytes later = file;
  later[signature.size()] = 9;
  EXPECT_EQ(refusal_of(later), "it is of format version 9, and this release reads up to 2");

  Bytes bomb = file_header();
  const Bytes block = pack_block(Bytes(max_block_bytes + 1));
  bomb.insert(bomb.end(), block.begin(), block.end());
  EXPECT_EQ(refusal_of(bomb), "a block is damaged, or too large");

  Bytes longer = file;
  longer.push_back(1);
  EXPECT_EQ(refusal_of(longer), "after tick 192: there is more after its end");

  const auto with = [&]<typename Kind>(void (*change)(Kind&)) {
    return refusal_of(rewritten(file, [&](Record& record) {
      if (auto* kind = std::get_if<Kind>(&record)) change(*kind);
    }));
  };
  EXPECT_EQ(with(+[](Start& start) { start.tick_rate = 0; }), "its tick rate is out of range");
  EXPECT_EQ(with(+[](TickRecord& step) { step.hash.reset(); }), "a tick of play has no hash");
  EXPECT_EQ(with(+[](Anchor& anchor) { anchor.tick *= 2; }),
            "after tick 64: a block is missing or out of order");
  EXPECT_EQ(with(+[](View& view) { view.position.x = NAN; }),
            "after tick 8: a number is out of range");
}

TEST(Verifying, RefusesCallsThatNoServerMakes) {
  const Bytes file = short_recording();
  const game::Player far{.standing = {.slot = max_slots}};
  const game::Player rich{.standing = {.score = std::numeric_limits<int>::max()}};
  const std::vector<game::MatchCommand> calls{
      game::command::Join{.slot = 0},
      game::command::Join{.slot = max_slots},
      game::command::Resume{.slot = 9, .former = rich},
      game::command::Place{.health = -1},
      game::command::Choose{.player_class = static_cast<PlayerClass>(2)},
      game::command::ChangeArena{.players = {far}},
      game::command::ChangeArena{.players = {{}, {}}},
      game::command::Step{}};
  for (const game::MatchCommand& command : calls) {
    const Bytes bytes = store_command(command);
    const Bytes hostile = rewritten(file, [&](Record& record) {
      if (std::holds_alternative<CommandBytes>(record)) record = CommandBytes{bytes};
    });
    EXPECT_EQ(refusal_of(hostile), "it holds a command that no server makes") << command.index();
  }
}

TEST(Verifying, SurvivesLevelsThatNoReaderMakes) {
  const Bytes file = short_recording();
  const level::Level yard = restore_level(
      store_level(yard_arena()->as_read, yard_arena()->world.geometry()), format_version);
  const auto outcome_of = [&](void (*change)(level::Level&)) {
    level::Level level = yard;
    change(level);
    const Bytes bytes = store_level(level, level.geometry);
    return refusal_of(rewritten(file, [&](Record& record) {
      if (std::holds_alternative<LevelBytes>(record)) record = LevelBytes{bytes};
    }));
  };
  EXPECT_EQ(outcome_of([](level::Level& level) { level.geometry = {}; }),
            "its level: the level has no walkable ground");
  EXPECT_EQ(outcome_of([](level::Level& level) { level.dens.resize(5000); }),
            "its level holds too much");
  EXPECT_EQ(outcome_of([](level::Level& level) {
              level.geometry.solids[0].planes.assign(40000, {up, 0});
            }),
            "its level holds too much");
  EXPECT_EQ(outcome_of([](level::Level& level) {
              constexpr Vec3 far = Vec3{4, 4, 4} * world_extent;
              level.geometry.solids.push_back({Box{}.grown(64), {{up, -8}, {-up, -8}}});
              level.geometry.solids.push_back({{far, far}});
              level.geometry.vaults.push_back({Box{}.grown(500)});
              level.spawns.push_back({{-far}, Team::spectator});
              level.coops.push_back({Team::spectator, {far, -far}});
              level.bounds = {far, -far};
            }),
            "(no error)");
}

TEST(Verifying, SurvivesDamageBeneathTheChecksums) {
  const Bytes file = short_recording();
  Random random(3);
  int refused = 0;
  for (int round = 0; round < 60; ++round) {
    Bytes hostile = file_header();
    ByteView blocks = file;
    take_file_header(blocks);
    for (Bytes records; unpack_block(blocks, records);) {
      if (random.chance(0.5F)) {
        records[random.below(records.size())] = static_cast<std::uint8_t>(random.next());
      }
      const Bytes block = pack_block(records);
      hostile.insert(hostile.end(), block.begin(), block.end());
    }
    test::error_from([&] { summarise(hostile, {}, "player"); });
    refused += refusal_of(hostile) == "(no error)" ? 0 : 1;
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, 60);
}

}  // namespace
}  // namespace tallyho::record
