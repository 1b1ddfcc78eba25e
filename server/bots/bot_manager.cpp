#include "server/bots/bot_manager.hpp"

#include <algorithm>
#include <cassert>

#include <fmt/core.h>

#include "shared/util/error.hpp"

namespace tallyho::bots {
namespace {

constexpr std::array playing_teams{Team::red, Team::blue};
static_assert(index_of(Team::red) == 0 && index_of(Team::blue) == 1);

struct Role {
  PlayerClass player_class = PlayerClass::soldier;
  bool herder = false;  ///< it goes far for a chicken; the rest look for a fight
};

/// A team's bots take these in turn, so that even a small team both scores and is revived.
constexpr std::array<Role, 4> roles{{{PlayerClass::soldier, true},
                                     {PlayerClass::medic, false},
                                     {PlayerClass::soldier, false},
                                     {PlayerClass::soldier, false}}};

const Role& role_at(std::size_t index) { return roles[index % roles.size()]; }

/// The classes that a config adds take every other turn after the first two.
PlayerClass class_at(std::size_t index, const ClassTable& classes) {
  const std::size_t added = classes.size() - count_of<PlayerClass>;
  if (added == 0 || index < 2 || index % 2 == 1) return role_at(index).player_class;
  return static_cast<PlayerClass>(count_of<PlayerClass> + (index / 2 - 1) % added);
}

constexpr auto farm_words = std::to_array<std::string_view>(
    {"Turnip",  "Haybale", "Tractor", "Parsnip",   "Bucket", "Pumpkin", "Trough",    "Radish",
     "Thistle", "Plough",  "Cabbage", "Pitchfork", "Silo",   "Oats",    "Scarecrow", "Beetroot",
     "Churn",   "Nettle",  "Marrow",  "Gatepost",  "Acorn",  "Sickle",  "Windmill",  "Compost"});

std::string bot_name(std::size_t number) {
  const std::string name = fmt::format("Bot {}", farm_words[number % farm_words.size()]);
  const std::size_t round = number / farm_words.size();
  return round == 0 ? name : fmt::format("{} {}", name, round + 1);
}

}  // namespace

SharedNavGraph bake_nav_graph(const std::shared_ptr<const game::Arena>& arena) {
  return {arena, &arena->nav_graph()};
}

bool is_anybody_on(const game::Match& match) {
  return std::ranges::any_of(match.players(), [](const game::Player& player) {
    return !player.is_bot() && !player.is_loading();
  });
}

void require_slots(const BotSettings& settings, int first_slot) {
  if (first_slot + settings.fill <= max_slots) return;
  throw InputError(fmt::format("server.max_players and bots.fill add up to {}, and {} is the most",
                               first_slot + settings.fill, max_slots));
}

BotManager::BotManager(const BotSettings& settings, const game::Match& match,
                       game::CommandQueue& commands, int first_slot, SharedNavGraph graph)
    : settings_(settings),
      match_(match),
      commands_(commands),
      first_slot_(first_slot),
      // Apart from the match's own numbers, which come from the same seed.
      seeds_(~match.seed()) {
  require_slots(settings, first_slot);
  change_level(std::move(graph), settings);
}

void BotManager::update(bool awake) {
  if (settings_.fill == 0 && teams_[0].empty() && teams_[1].empty()) return;
  awake_ = awake;
  const auto wanted = wanted_counts();
  // Leaves come first, to free their slots.
  for (const Team team : playing_teams) {
    for (Members& members = teams_[index_of(team)]; members.size() > wanted[index_of(team)];
         members.pop_back()) {
      commands_.emplace_back(game::command::Leave{members.back().slot});
    }
  }
  for (const Team team : playing_teams) {
    Members& members = teams_[index_of(team)];
    while (members.size() < wanted[index_of(team)]) add(team);
    for (std::size_t index = 0; awake && index < members.size(); ++index) {
      if (!members[index].bot) start(members[index], index);
    }
  }
}

/// Each bot goes to the smaller team, and between equals to one that has it already.
std::array<std::size_t, 2> BotManager::wanted_counts() const {
  std::array<int, 2> sizes{};
  for (const game::Player& player : match_.players()) {
    if (!player.is_bot() && player.team() != Team::spectator) ++sizes[index_of(player.team())];
  }
  std::array<std::size_t, 2> wanted{};
  const auto claim = [&](std::size_t team) {
    return std::pair(sizes[team], wanted[team] >= teams_[team].size());
  };
  while (sizes[0] + sizes[1] < settings_.fill) {
    const std::size_t team = claim(1) < claim(0) ? 1 : 0;
    ++sizes[team];
    ++wanted[team];
  }
  return wanted;
}

void BotManager::add(Team team) {
  const std::vector<Slot> taken = slots();
  auto slot = static_cast<Slot>(first_slot_);
  while (std::ranges::count(taken, slot) > 0) ++slot;
  assert(slot < first_slot_ + settings_.fill);
  Members& members = teams_[index_of(team)];
  commands_.emplace_back(
      game::command::Join{slot,
                          {.name = bot_name(slot - first_slot_),
                           .team = team,
                           .player_class = class_at(members.size(), match_.settings().sim.classes),
                           .bot = true}});
  members.push_back({slot});
}

void BotManager::start(Member& member, std::size_t index) {
  member.bot.emplace(member.slot, bot_ai::BotController(seeds_.next(), role_at(index).herder,
                                                        skill_at(settings_.skill)));
  commands_.emplace_back(game::command::Ready{member.slot});
}

void BotManager::add_inputs(std::vector<game::UserCommand>& inputs) {
  if (!awake_) return;
  for (Members& members : teams_) {
    for (Member& member : members) {
      assert(member.bot && router_);
      inputs.push_back(member.bot->next_command(match_, *router_));
    }
  }
}

std::vector<Slot> BotManager::slots() const {
  std::vector<Slot> slots;
  for (const Members& members : teams_) {
    for (const Member& member : members) slots.push_back(member.slot);
  }
  return slots;
}

void BotManager::change_level(SharedNavGraph graph, const BotSettings& settings) {
  assert(graph || settings.fill == 0);
  settings_ = settings;
  for (Members& members : teams_) {
    for (Member& member : members) member.bot.reset();
  }
  router_.reset();
  graph_ = std::move(graph);
  if (graph_) router_.emplace(*graph_);
}

}  // namespace tallyho::bots
