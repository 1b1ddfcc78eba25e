#include <deque>
#include <filesystem>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "client-stub/library/client.hpp"
#include "server/runtime/playback_server.hpp"
#include "shared/util/error.hpp"
#include "tests/record/recording_rig.hpp"
#include "tests/support/server_process.hpp"

namespace tallyho::test {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

struct Viewer {
  std::unique_ptr<client::Client> client;
  Input input;
  std::vector<std::string> chat;
  std::string status;  ///< the latest
  int statuses = 0;
  Tick tick = 0;

  double seconds() const { return nlohmann::json::parse(status).at("seconds"); }
  Vec3 position_of(EntityId id) const {
    return client->world().tracks().find(id)->at(client->world().view_time()).pose.position;
  }
};

/// Three seconds of four players, served to real clients under a clock that the test moves.
class Viewers : public ::testing::Test {
 protected:
  Viewer& join() {
    client::ClientOptions options;
    options.hello.name = "ada";
    options.hello.team = Team::red;
    options.connection.server = protocol::enet_connector(server.net().address());
    Viewer& viewer = viewers_.emplace_back();
    viewer.client =
        or_throw(client::Client::connect(options, std::make_shared<client::LevelCache>(), now_));
    for (int tries = 0; tries < 100 && viewer.chat.empty(); ++tries) run(0.02);
    return viewer;
  }

  /// Waits for the answer too.
  void say(const Viewer& viewer, std::string_view line) {
    viewer.client->say(line, false);
    run(0.25);
  }

  void run(Seconds time) {
    for (const Seconds end = now_ + time; now_ < end;) {
      now_ += 1.0 / record::second;
      server.tick(now_);
      for (Viewer& viewer : viewers_) update(viewer);
    }
  }

  TempFolder folder;
  Bytes file = record::short_recording();
  playback::Playback playback{file};
  runtime::Config config = make_config();
  runtime::Log log{config.log};
  runtime::PlaybackServer server{config, log, playback};

 private:
  runtime::Config make_config() const {
    runtime::Config made;
    made.net.bind = "127.0.0.1";
    made.net.port = 0;
    made.key_file = folder.file("key");
    made.log.level = runtime::LogLevel::error;
    return made;
  }

  void update(Viewer& viewer) const {
    client::Client& client = *viewer.client;
    client.receive(now_);
    for (const Event& event : client.events()) {
      if (event.type == EventType::chat) viewer.chat.push_back(event.text);
    }
    for (const protocol::GameMessage& message : client.game_messages()) {
      EXPECT_TRUE(message.kind == 65535 && message.sender == no_entity);
      viewer.status = as_text(message.data);
      ++viewer.statuses;
    }
    if (client.playing()) {
      EXPECT_GE(client.world().tick(), viewer.tick);
      viewer.tick = client.world().tick();
    }
    while (client.wants_input()) client.advance(viewer.input);
    client.send();
  }

  Seconds now_ = 1000;
  std::deque<Viewer> viewers_;
};

TEST_F(Viewers, ItWaitsForOneWhoThenOnlyWatches) {
  run(5);
  EXPECT_EQ(playback.playhead().seconds(), 0);
  const Viewer& ada = join();
  EXPECT_THAT(ada.chat, Contains(HasSubstr("This is a recording, 0:03 long. Say /pause")));
  EXPECT_LT(ada.seconds(), 0.1);

  ada.client->choose(Team::blue, PlayerClass::medic);
  run(0.25);
  EXPECT_THAT(ada.chat, Contains("This is a recording, so you can only watch."));
  const auto& standings = ada.client->scoreboard().standings;
  EXPECT_EQ(standings.size(), 5U);
  EXPECT_EQ(standings.at(ada.client->slot()).team, Team::spectator);
  EXPECT_EQ(ada.client->state().life, Life::spectating);
}

TEST_F(Viewers, SeeTheRecordedMatchWhateverTheyDo) {
  Viewer& ada = join();
  const Viewer& bo = join();
  ada.input = {.forward = full_axis, .buttons = bit_of(Button::fire) | bit_of(Button::use)};
  bo.client->follow(1);
  for (const char* line :
       {"/speed 8", "/seek 0", "/speed 0.25", "/seek +1", "hello", "/pause", "/seek 2"})
    say(ada, line);
  EXPECT_EQ(bo.status, R"({"seconds":2.0,"length":3.0,"speed":0.25,"paused":true})");
  EXPECT_THAT(bo.chat, ::testing::IsSupersetOf({"hello", "ada went to 0:02."}));

  run(0.5);
  record::Replay alone(file);
  while (alone.ticks() < Tick{2} * record::second) alone.step();
  for (const Entity& entity : alone.match().entities()) {
    EXPECT_LT(distance(bo.position_of(entity.id), entity.pose.position), 0.5F) << entity.id;
  }
  for (const Viewer* viewer : {&std::as_const(ada), &bo}) {
    EXPECT_EQ(viewer->client->stats().prediction.mispredictions, 0U);
    EXPECT_EQ(viewer->client->stats().prediction.corrections(), 0U);
    EXPECT_GT(viewer->client->stats().prediction.ticks_compared, 100U);
  }
}

TEST_F(Viewers, FlyAboutWhileItIsPausedAndItsClockStands) {
  Viewer& ada = join();
  say(ada, "/pause");
  const auto ticks_left = [&] {
    return playback.view().phase_end().value() - playback.view().tick();
  };
  const Tick left = ticks_left();
  const Vec3 start = playback.view().player(ada.client->slot())->state.position;
  const int statuses = ada.statuses;
  ada.input = {.forward = full_axis};
  run(2);
  EXPECT_GT(distance(playback.view().player(ada.client->slot())->state.position, start), 100);
  EXPECT_EQ(ticks_left(), left);
  EXPECT_EQ(ada.statuses - statuses, 4);
}

TEST_F(Viewers, ItRestsAtTheEnd) {
  const Viewer& ada = join();
  say(ada, "/rewind");
  EXPECT_THAT(ada.chat.back(), HasSubstr("'/rewind' is no command. Say /pause"));
  run(4);
  EXPECT_EQ(ada.status, R"({"seconds":3.0,"length":3.0,"speed":1.0,"paused":true})");
  EXPECT_EQ(ada.chat.back(), "The recording is over. Say /play to watch it again.");
  say(ada, "/play");
  EXPECT_LT(ada.seconds(), 1);
}

TEST(PlaybackCommand, ServesWhatThereIsOfAFileCutOffAndStoresNothing) {
  const TempFolder folder;
  const Bytes file = record::short_recording();
  const std::string path = folder.write("cut.rec", as_text(ByteView(file).first(file.size() - 1)));
  ServerProcess server({path, "--set", "store.db=" + folder.file("db"), "--set",
                        "record.path=" + folder.file("again.rec"), "--set", "auth.password=hay"},
                       {}, "playback");
  EXPECT_TRUE(server.logs("the recording is cut off, so it plays only to 0:03"));
  const std::string inputs = folder.write("fly.csv", "ticks,forward\n32,1\n");
  EXPECT_NE(server.client({"replay", inputs}).exit_code, 0);
  const Outcome watched = server.client({"replay", inputs, "--password", "hay"});
  EXPECT_THAT(watched.out, HasSubstr(R"("mispredictions":0,)")) << watched.err;

  EXPECT_EQ(nlohmann::json::parse(server.get("/api/v1/status").body).at("map"), "yard");
  EXPECT_EQ(server.post("/api/v1/admin/drain", "", server.token()).status, http::conflict);
  EXPECT_EQ(server.stop().exit_code, 0);
  EXPECT_FALSE(std::filesystem::exists(folder.file("db")));
  EXPECT_FALSE(std::filesystem::exists(folder.file("again.rec")));
}

TEST(PlaybackCommand, NamesTheFileAndTheFaultOfADamagedOne) {
  const TempFolder folder;
  Bytes file = record::short_recording();
  file[file.size() - 100] ^= 0x5A;
  const Outcome outcome =
      run("tallyho-server", {"playback", folder.write("bad.rec", as_text(file)), "--bind",
                             "127.0.0.1", "--port", "0", "--http", "off"});
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.err,
              ::testing::ContainsRegex("bad.rec: after tick [0-9]+: a block is damaged"));
}

}  // namespace
}  // namespace tallyho::test
