// A folder of files that wait to be delivered, and outlive the server.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tallyho::store {

/// The JSON files in a folder whose names start alike. The folder is made when the first is put in
/// it. Every call waits for the disk.
class SpoolFolder {
 public:
  SpoolFolder(std::filesystem::path folder, std::string prefix)
      : folder_(std::move(folder)), prefix_(std::move(prefix)) {}

  /// The file is whole and on the disk when this returns, in the place of any of that id. Throws.
  void put(const std::string& id, std::string_view text) const;
  void remove(const std::string& id) const;
  /// In order.
  std::vector<std::string> ids() const;

  std::string path_of(const std::string& id, std::string_view extension = ".json") const {
    return folder_ / (prefix_ + id).append(extension);
  }

 private:
  std::filesystem::path folder_;
  std::string prefix_;
};

}  // namespace tallyho::store
