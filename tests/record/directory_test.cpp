#include <set>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "server/record/format/blocks.hpp"
#include "server/record/verify.hpp"
#include "shared/util/io/file.hpp"
#include "tests/record/recording_rig.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/process.hpp"

namespace tallyho::record {
namespace {

using Names = std::set<std::string>;

class Directory : public testing::Test, public RecordingRig {
 protected:
  Names names(const std::string& under = "") const {
    Names found;
    for (const auto& entry : std::filesystem::directory_iterator(folder.file(under))) {
      found.insert(entry.path().filename());
    }
    return found;
  }

  /// Adds something of that size that passes for a recording.
  static std::unique_ptr<LockedFile> shelve(RecordingDirectory& directory, std::size_t size = 100) {
    auto file = directory.add(rig_epoch);
    Bytes bytes = file_header();
    bytes.resize(size);
    EXPECT_TRUE(directory.make_room(size));
    file->append(bytes);
    return file;
  }

  bool warns_of(std::string_view text) {
    return test::eventually([&] { return warnings().find(text) != std::string::npos; });
  }
};

TEST_F(Directory, NumbersLaterMatchesAndOverwritesNothing) {
  folder.write("match.rec", "");
  folder.write("match-3.rec", "somebody's notes");
  for (int run = 0; run < 2; ++run) {
    RecordingDirectory directory(record);
    shelve(directory);
    shelve(directory);
  }
  EXPECT_EQ(names(),
            (Names{"match.rec", "match-2.rec", "match-3.rec", "match-4.rec", "match-5.rec"}));
  EXPECT_EQ(bytes_of_file(record.path).size(), 100);
  EXPECT_EQ(read_file(folder.file("match-3.rec"), 100), "somebody's notes");
}

TEST_F(Directory, NamesFilesInAFolderByTheTime) {
  for (const char* path : {"new/", "new"}) {
    RecordingDirectory directory({folder.file(path)});
    shelve(directory);
  }
  EXPECT_EQ(names("new"), (Names{"match-20260314T210355Z.rec", "match-20260314T210355Z-2.rec"}));
}

TEST_F(Directory, DeletesTheOldestOfItsOwnAndNothingElse) {
  const std::string recording = std::string(signature) + std::string(mebibyte, 'x');
  Names kept{"match-keep.rec", "match-02.rec", "other.rec", "match-2.bak"};
  for (const std::string& name : kept) folder.write(name, recording);
  folder.write("match-3.rec", std::string(mebibyte, 'x'));
  std::filesystem::create_symlink("other.rec", folder.file("match-4.rec"));
  record.max_mib = 1;
  RecordingDirectory directory(record);
  for (int i = 0; i < 5; ++i) shelve(directory, mebibyte * 2 / 5);
  kept.insert({"match-3.rec", "match-4.rec", "match-6.rec", "match-7.rec"});
  EXPECT_EQ(names(), kept);

  EXPECT_FALSE(directory.make_room(mebibyte + 1));
  EXPECT_EQ(names(), kept);
}

TEST_F(Directory, SparesAFileThatAnotherServerIsWriting) {
  record = {.path = folder.path(), .max_mib = 1};
  RecordingDirectory one(record);
  RecordingDirectory other(record);
  auto open = shelve(one, mebibyte);
  shelve(other, mebibyte);
  EXPECT_EQ(names().size(), 2);
  open.reset();
  shelve(other, mebibyte);
  EXPECT_EQ(names().size(), 1);
}

TEST_F(Directory, RefusesAnUnusablePathAtTheStart) {
  record.path = folder.write("file", "x") + "/match.rec";
  EXPECT_EQ(test::error_from<EnvironmentError>([&] { start(); }),
            record.path + ": cannot be recorded to: Not a directory");
}

TEST_F(Directory, AFullDiskStopsOnlyThatRecording) {
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit tight{16384, before.rlim_max};
  setrlimit(RLIMIT_FSIZE, &tight);
  start();
  for (Slot slot = 0; slot < 8; ++slot) join(slot, "player");
  run(20 * second);
  const bool warned = warns_of("recording has stopped until the next match: " + record.path);
  setrlimit(RLIMIT_FSIZE, &before);
  EXPECT_TRUE(warned);
  match->change_arena(yard_arena());
  run(second);
  stop();

  const VerifyResult cut = verify(bytes_of_file(record.path));
  EXPECT_TRUE(cut.cut_off && !cut.differs);
  EXPECT_GE(cut.ticks, second);
  const VerifyResult next = verify(bytes_of_file(folder.file("match-2.rec")));
  EXPECT_FALSE(next.cut_off || next.differs);
  EXPECT_EQ(next.ticks, second);
}

TEST_F(Directory, AFullDiskLeavesNoEmptyRecordings) {
  const auto arena = yard_arena();
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit full{0, before.rlim_max};
  setrlimit(RLIMIT_FSIZE, &full);
  start(arena);
  for (int next = 0; next < 2; ++next) match->change_arena(arena);
  stop();
  setrlimit(RLIMIT_FSIZE, &before);
  EXPECT_NE(warnings(), "");
  EXPECT_EQ(names(), Names{});
}

TEST_F(Directory, AStalledDiskNeverHoldsUpTheMatch) {
  ASSERT_EQ(mkfifo(record.path.c_str(), 0600), 0);
  const int unread = open(record.path.c_str(), O_RDONLY | O_NONBLOCK);
  fcntl(unread, F_SETPIPE_SZ, 4096);
  start();
  join(0, "ada");
  for (int seconds = 0; seconds < 400 && warnings().empty(); ++seconds) run(second);
  EXPECT_EQ(warnings(), "recording has stopped until the next match: the disk is not keeping up\n");
  close(unread);
}

TEST_F(Directory, AnEmptyServerWritesLittle) {
  settings.animals.foxes = settings.animals.chickens = 0;
  start();
  run(600 * second);
  stop();
  const Bytes file = bytes_of_file(record.path);
  EXPECT_LT(file.size(), 12000);
  EXPECT_EQ(verify(file).ticks, 600 * second);
}

}  // namespace
}  // namespace tallyho::record
