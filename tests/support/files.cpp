#include "tests/support/files.hpp"

#include <cstdlib>
#include <filesystem>

#include "shared/util/error.hpp"
#include "shared/util/io/file.hpp"

namespace tallyho::test {

std::string project_file(std::string_view relative) {
  return SOURCE_FOLDER "/" + std::string(relative);
}

std::string program_path(std::string_view name) { return PROGRAM_FOLDER "/" + std::string(name); }

std::optional<std::string> outside_file(std::string_view relative) {
  const char* chosen = std::getenv("TALLYHO_TEST_DATA");
  const std::filesystem::path folder = chosen != nullptr ? chosen : project_file("../shared");
  if (!std::filesystem::exists(folder / relative)) return std::nullopt;
  return folder / relative;
}

TempFolder::TempFolder() : path_(std::filesystem::temp_directory_path() / "tallyho-test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw EnvironmentError("cannot make " + path_);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempFolder::write(std::string_view name, std::string_view bytes) const {
  write_file(file(name), bytes);
  return file(name);
}

}  // namespace tallyho::test
