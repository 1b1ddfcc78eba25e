#include <map>

#include <gtest/gtest.h>

#include "server/store/write_behind_cache.hpp"
#include "shared/sim/math/random.hpp"

namespace tallyho::store {
namespace {

struct WriteBehindCacheTest : testing::Test {
  WriteBehindCache cache;
  WriteBehindCache::Time now;
  std::vector<Lookup> answers;

  bool credit(std::size_t player) { return cache.credit(std::to_string(player), "", {1}, now); }
};

TEST_F(WriteBehindCacheTest, ASlowReadIsAnsweredWithWhatIsKnownAndThenInFull) {
  cache.credit("a", "", {2}, now);
  cache.request("a", now);
  cache.collect(now, true, answers);
  EXPECT_TRUE(answers.empty());
  cache.collect(now + answer_timeout, true, answers);
  ASSERT_EQ(answers.size(), 1);
  EXPECT_FALSE(answers[0].complete);
  EXPECT_EQ(answers[0].totals, Totals{2});

  const Profile stored{"a", "", {40}};
  cache.finish_read(cache.begin_read().size(), {&stored, 1});
  cache.credit("a", "", {1}, now);
  cache.collect(now, true, answers);
  ASSERT_EQ(answers.size(), 1);
  EXPECT_TRUE(answers[0].complete);
  EXPECT_EQ(answers[0].totals, Totals{43});
  cache.collect(now, true, answers);
  EXPECT_TRUE(answers.empty());
}

TEST_F(WriteBehindCacheTest, InAnyInterleavingEachCreditIsInTheTotalOnce) {
  Random random(3);
  std::map<std::string, Totals> earned;
  std::map<std::string, Totals> stored;
  int checked = 0;
  const auto play = [&] {
    const std::string account = std::to_string(random.below(5));
    if (random.chance(0.5F)) cache.request(account, now);
    if (random.chance(0.7F) && cache.credit(account, "", {1}, now)) earned[account] += {1};
    if (random.chance(0.5F)) return;
    cache.collect(now, true, answers);
    for (const Lookup& answer : answers) EXPECT_EQ(answer.totals, earned[answer.account]);
    checked += static_cast<int>(answers.size());
  };
  for (int round = 0; round < 1000; ++round) {
    const auto increments = cache.begin_write();
    play();
    for (const Profile& increment : increments) stored[increment.account] += increment.totals;
    cache.finish_write();
    play();
    std::vector<Profile> rows;
    for (const auto& account : cache.begin_read()) rows.push_back({account, "", stored[account]});
    play();
    cache.finish_read(rows.size(), rows);
  }
  EXPECT_GT(checked, 500);
}

TEST_F(WriteBehindCacheTest, LagRunsFromTheOldestCreditUntilItsWriteEnds) {
  credit(0);
  cache.begin_write();
  cache.credit("b", "", {1}, now + answer_timeout);
  EXPECT_EQ(cache.oldest_unwritten(), now);
  cache.finish_write();
  EXPECT_EQ(cache.oldest_unwritten(), now + answer_timeout);
}

TEST_F(WriteBehindCacheTest, ALongOutageFillsItToItsLimitAndThenItShrinksAgain) {
  for (std::size_t player = 0; player < max_waiting_accounts; ++player) ASSERT_TRUE(credit(player));
  EXPECT_FALSE(credit(max_waiting_accounts));
  EXPECT_TRUE(credit(0)) << "an account that is already waiting needs no room";
  cache.request("newcomer", now);
  cache.collect(now, false, answers);
  ASSERT_EQ(answers.size(), 1);
  EXPECT_FALSE(answers[0].complete);

  Totals written;
  const auto write = [&] {
    const auto increments = cache.begin_write();
    EXPECT_LE(increments.size(), max_batch_accounts);
    for (const Profile& increment : increments) written += increment.totals;
    cache.finish_write();
  };
  while (cache.wants_write()) write();
  EXPECT_EQ(written.first_aid_xp, max_waiting_accounts + 1);

  for (std::size_t player = 0; player < max_waiting_accounts; ++player) {
    ASSERT_TRUE(credit(max_waiting_accounts + player));
    if (player % 1000 == 0) write();
  }
  EXPECT_LE(cache.size(), remembered_accounts);
}

}  // namespace
}  // namespace tallyho::store
