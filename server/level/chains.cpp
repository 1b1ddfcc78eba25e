#include "server/level/chains.hpp"

#include <algorithm>

#include "shared/util/text.hpp"

namespace tallyho::level {

struct Chains::Walk {
  const Leads& leads;
  std::vector<const SourceEntity*> path;
  std::vector<Activation> reached;
  std::map<const SourceEntity*, std::size_t> places;  ///< in `reached`
};

bool passes_activation_on(Role role) {
  switch (role) {
    case Role::door:
    case Role::secret_door:
    case Role::button:
    case Role::trigger:
    case Role::trigger_once:
    case Role::relay:
    case Role::delay:
    case Role::counter:
    case Role::multi_manager: return true;
    default: return false;
  }
}

Chains::Chains(Source& source) : source_(source) {
  for (const SourceEntity& entity : source.entities()) {
    const std::string_view name = entity.text("targetname");
    if (!name.empty()) named_[to_lower(name)].push_back(&entity);
    aimed_at_.insert(to_lower(entity.text("target")));
  }
}

bool Chains::is_aimed_at(std::string_view name) const { return aimed_at_.contains(to_lower(name)); }

std::span<const SourceEntity* const> Chains::named(std::string_view name) const {
  const auto found = named_.find(to_lower(name));
  if (found == named_.end()) return {};
  return found->second;
}

std::vector<Activation> Chains::follow(const SourceEntity& start, const Leads& leads) {
  Walk walk{leads};
  visit(start, 0, walk);
  return std::move(walk.reached);
}

const std::vector<Activation>& Chains::targets_of(const SourceEntity& entity) {
  const auto [entry, is_new] = targets_.try_emplace(&entity);
  if (is_new) entry->second = read_targets(entity);
  return entry->second;
}

std::vector<Activation> Chains::read_targets(const SourceEntity& entity) {
  std::vector<Activation> targets;
  const auto add = [&](std::string_view name, double seconds) {
    if (named(name).empty()) return;
    const int delay_ms = source_.milliseconds(entity, seconds);
    for (const SourceEntity* target : named(name)) targets.push_back({target, delay_ms});
    source_.require_at_most(entity, targets.size(), max_chain_steps, "steps along chains");
  };
  if (entity.role == Role::multi_manager) {
    // Each key is a target, with its delay. Editors number a repeated one, as in "gate#1".
    for (const auto& [key, value] : entity.keys) {
      if (const std::optional<double> seconds = parse_number(value))
        add(std::string_view(key).substr(0, key.find('#')), *seconds);
    }
    return targets;
  }
  const double usual = entity.role == Role::delay ? source_.nonzero(entity, "wait", 1) : 0;
  add(entity.text("target"), source_.nonzero(entity, "delay", usual));
  if (entity.role == Role::counter && !targets.empty())
    source_.warn(entity, "does not count here, and passes on the first activation");
  return targets;
}

void Chains::visit(const SourceEntity& entity, int delay_ms, Walk& walk) {
  if (!passes_activation_on(entity.role)) return;
  walk.path.push_back(&entity);
  source_.require_at_most(entity, walk.path.size(), max_chain_length, "entities in one chain");
  if (const auto lead = walk.leads.find(&entity); lead != walk.leads.end())
    delay_ms += lead->second;

  for (const auto& [target, own_delay_ms] : targets_of(entity)) {
    source_.require_at_most(entity, ++steps_, max_chain_steps, "steps along chains");
    if (const auto loop = std::ranges::find(walk.path, target); loop != walk.path.end()) {
      if (!known_to_loop_.contains(target))
        source_.warn(*target, "is in a chain that loops back to it, which is followed only once");
      known_to_loop_.insert(loop, walk.path.end());
      continue;
    }
    const int total_ms = std::min(delay_ms + own_delay_ms, max_mover_ms);
    const auto [place, is_new] = walk.places.try_emplace(target, walk.reached.size());
    if (is_new) walk.reached.push_back({target, total_ms});
    int& least_ms = walk.reached[place->second].delay_ms;
    if (!is_new && least_ms <= total_ms) continue;
    least_ms = total_ms;
    visit(*target, total_ms, walk);
  }
  walk.path.pop_back();
}

}  // namespace tallyho::level
