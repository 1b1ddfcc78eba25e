#include "server/level/omissions.hpp"

#include <set>

namespace tallyho::level {
namespace {

constexpr int not_in_deathmatch_flag = 2048;

/// The id of the group or layer that holds the entity. The default layer's is empty.
std::string_view holder_of(const SourceEntity& entity) {
  const std::string_view group = entity.text("_tb_group");
  return group.empty() ? entity.text("_tb_layer") : group;
}

bool is_unexported_layer(const SourceEntity& entity) {
  return entity.text("_tb_layer_omit_from_export") == "1";
}

/// The ids of layers that are not exported, and of the groups within them at any depth.
std::set<std::string, std::less<>> unexported_holders(Source& source) {
  std::multimap<std::string_view, std::string_view> groups_within;
  std::vector<std::string_view> pending;
  for (const SourceEntity& entity : source.entities()) {
    const std::string_view id = entity.text("_tb_id");
    if (is_unexported_layer(entity)) pending.push_back(id);
    if (entity.text("_tb_type") == "_tb_group") groups_within.emplace(holder_of(entity), id);
  }
  std::set<std::string, std::less<>> holders;
  while (!pending.empty()) {
    const std::string_view id = pending.back();
    pending.pop_back();
    if (!holders.emplace(id).second) continue;
    for (auto [group, end] = groups_within.equal_range(id); group != end; ++group) {
      pending.push_back(group->second);
    }
  }
  return holders;
}

}  // namespace

void drop_omitted_entities(Source& source) {
  const auto holders = unexported_holders(source);
  std::erase_if(source.entities(), [&](const SourceEntity& entity) {
    if (entity.text("_tb_type") == "_tb_layer") return is_unexported_layer(entity);
    if (holders.contains(holder_of(entity))) return true;
    return entity.class_name() != "worldspawn" && entity.has_flag(not_in_deathmatch_flag);
  });
}

}  // namespace tallyho::level
