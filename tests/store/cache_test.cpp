#include <map>

#include <gtest/gtest.h>

#include "server/store/write_behind_cache.hpp"
#include "shared/sim/math/random.hpp"

namespace tallyho::store {
namespace {

struct LedgerTest : testing::Test {
  Ledger ledger;
  Ledger::Time now;
  std::vector<Answer> answers;

  bool credit(std::size_t player) { return ledger.credit(std::to_string(player), "", {1}, now); }
};

TEST_F(LedgerTest, ASlowReadIsAnsweredWithWhatIsKnownAndThenInFull) {
  ledger.credit("a", "", {2}, now);
  ledger.request("a", now);
  ledger.collect(now, true, answers);
  EXPECT_TRUE(answers.empty());
  ledger.collect(now + answer_patience, true, answers);
  ASSERT_EQ(answers.size(), 1);
  EXPECT_FALSE(answers[0].complete);
  EXPECT_EQ(answers[0].totals, Totals{2});

  const Profile stored{"a", "", {40}};
  ledger.finish_read(ledger.begin_read().size(), {&stored, 1});
  ledger.credit("a", "", {1}, now);
  ledger.collect(now, true, answers);
  ASSERT_EQ(answers.size(), 1);
  EXPECT_TRUE(answers[0].complete);
  EXPECT_EQ(answers[0].totals, Totals{43});
  ledger.collect(now, true, answers);
  EXPECT_TRUE(answers.empty());
}

TEST_F(LedgerTest, InAnyInterleavingEachCreditIsInTheTotalOnce) {
  Random random(3);
  std::map<std::string, Totals> earned;
  std::map<std::string, Totals> stored;
  int checked = 0;
  const auto play = [&] {
    const std::string account = std::to_string(random.below(5));
    if (random.chance(0.5F)) ledger.request(account, now);
    if (random.chance(0.7F) && ledger.credit(account, "", {1}, now)) earned[account] += {1};
    if (random.chance(0.5F)) return;
    ledger.collect(now, true, answers);
    for (const Answer& answer : answers) EXPECT_EQ(answer.totals, earned[answer.account]);
    checked += static_cast<int>(answers.size());
  };
  for (int round = 0; round < 1000; ++round) {
    const auto increments = ledger.begin_write();
    play();
    for (const Profile& increment : increments) stored[increment.account] += increment.totals;
    ledger.finish_write();
    play();
    std::vector<Profile> rows;
    for (const auto& account : ledger.begin_read()) rows.push_back({account, "", stored[account]});
    play();
    ledger.finish_read(rows.size(), rows);
  }
  EXPECT_GT(checked, 500);
}

TEST_F(LedgerTest, LagRunsFromTheOldestCreditUntilItsWriteEnds) {
  credit(0);
  ledger.begin_write();
  ledger.credit("b", "", {1}, now + answer_patience);
  EXPECT_EQ(ledger.oldest_unwritten(), now);
  ledger.finish_write();
  EXPECT_EQ(ledger.oldest_unwritten(), now + answer_patience);
}

TEST_F(LedgerTest, ALongOutageFillsItToItsLimitAndThenItShrinksAgain) {
  for (std::size_t player = 0; player < max_waiting_accounts; ++player) ASSERT_TRUE(credit(player));
  EXPECT_FALSE(credit(max_waiting_accounts));
  EXPECT_TRUE(credit(0)) << "an account that is already waiting needs no room";
  ledger.request("newcomer", now);
  ledger.collect(now, false, answers);
  ASSERT_EQ(answers.size(), 1);
  EXPECT_FALSE(answers[0].complete);

  Totals written;
  const auto write = [&] {
    const auto increments = ledger.begin_write();
    EXPECT_LE(increments.size(), max_batch_accounts);
    for (const Profile& increment : increments) written += increment.totals;
    ledger.finish_write();
  };
  while (ledger.wants_write()) write();
  EXPECT_EQ(written.first_aid_xp, max_waiting_accounts + 1);

  for (std::size_t player = 0; player < max_waiting_accounts; ++player) {
    ASSERT_TRUE(credit(max_waiting_accounts + player));
    if (player % 1000 == 0) write();
  }
  EXPECT_LE(ledger.size(), remembered_accounts);
}

}  // namespace
}  // namespace tallyho::store
