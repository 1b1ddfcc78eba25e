// Follows `target` keys from entity to entity, to find all that one activates.
#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "server/level/source.hpp"

namespace tallyho::level {

struct Activation {
  const SourceEntity* entity = nullptr;
  int delay_ms = 0;
};

class Chains {
 public:
  /// How long after it sets off a mover activates its own targets.
  using Leads = std::map<const SourceEntity*, int>;

  explicit Chains(Source& source);

  /// In the file's order. Names ignore letter case.
  std::span<const SourceEntity* const> named(std::string_view name) const;
  bool is_aimed_at(std::string_view name) const;

  /// All that `start` activates, through relays, triggers, buttons and doors, each with its least
  /// delay. A chain that comes back on itself ends there, with a warning.
  std::vector<Activation> follow(const SourceEntity& start, const Leads& leads);

 private:
  struct Walk;

  /// What an entity activates itself.
  const std::vector<Activation>& targets_of(const SourceEntity& entity);
  std::vector<Activation> read_targets(const SourceEntity& entity);
  void visit(const SourceEntity& entity, int delay_ms, Walk& walk);

  Source& source_;
  std::map<std::string, std::vector<const SourceEntity*>> named_;
  std::set<std::string> aimed_at_;
  std::map<const SourceEntity*, std::vector<Activation>> targets_;
  std::set<const SourceEntity*> known_to_loop_;
  std::size_t steps_ = 0;
};

/// Whether an entity activates its `target` when it is itself activated.
bool passes_activation_on(Role role);

}  // namespace tallyho::level
