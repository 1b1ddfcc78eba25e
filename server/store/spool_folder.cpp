#include "server/store/spool_folder.hpp"

#include <algorithm>

#include "shared/util/error.hpp"
#include "shared/util/platform/files.hpp"
#include "shared/util/whole_file.hpp"

namespace tallyho::store {

void SpoolFolder::put(const std::string& id, std::string_view text) const {
  const std::string next = path_of(id, ".next");
  std::error_code absent;
  std::filesystem::remove(next, absent);
  or_throw(create_whole_file(
      next, [&](const std::string& draft) { return try_write_file(draft, text); }));
  std::filesystem::rename(next, path_of(id));
}

void SpoolFolder::remove(const std::string& id) const {
  std::error_code ignored;
  std::filesystem::remove(path_of(id), ignored);
}

std::vector<std::string> SpoolFolder::ids() const {
  std::vector<std::string> ids;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, absent)) {
    const std::string stem = entry.path().stem();
    if (entry.path().extension() == ".json" && stem.starts_with(prefix_))
      ids.push_back(stem.substr(prefix_.size()));
  }
  std::ranges::sort(ids);
  return ids;
}

}  // namespace tallyho::store
