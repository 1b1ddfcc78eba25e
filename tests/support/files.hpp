// The project's files, outside test data and temporary folders.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tallyho::test {

/// A file of the project, from its root.
std::string project_file(std::string_view relative);

/// "tallyho-server" or "tallyho-client", as built with these tests.
std::string program_path(std::string_view name);

/// A file of other people's work, such as "maps/quake_dm2.map", which the project does not ship.
/// It is looked for in $TALLYHO_TEST_DATA, or else in a folder "shared" beside the checkout.
std::optional<std::string> outside_file(std::string_view relative);

/// Declares `path`, or skips the test when the outside file is absent.
#define OUTSIDE_FILE_OR_SKIP(path, relative)                                     \
  const std::string path = ::tallyho::test::outside_file(relative).value_or(""); \
  if ((path).empty()) GTEST_SKIP() << (relative) << " is absent; set TALLYHO_TEST_DATA to run this"

/// A new folder that is removed with its contents.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const std::string& path() const { return path_; }
  std::string file(std::string_view name) const { return path_ + "/" + std::string(name); }

  /// Returns the file's path.
  std::string write(std::string_view name, std::string_view bytes) const;

 private:
  std::string path_;
};

}  // namespace tallyho::test
