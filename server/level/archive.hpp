// Takes a level out of a .pk3, which is a zip file, without writing anything to disk.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tallyho::level {

struct ArchivePath {
  std::string file;
  std::string level;  ///< empty for the only one
};

/// Nothing unless `path` is "FILE.pk3" or "FILE.pk3:NAME".
std::optional<ArchivePath> split_archive_path(std::string_view path);

bool is_archive(std::string_view bytes);

struct UnpackedLevel {
  std::string file;   ///< "FILE.pk3:NAME", for messages
  std::string entry;  ///< its path within the archive
  std::string bytes;
};

/// Throws InputError, which lists the archive's levels when it is not clear which is meant.
UnpackedLevel unpack_level(const ArchivePath& path);

/// The only level of an archive that is already in memory.
UnpackedLevel unpack_level(std::string_view bytes, const std::string& file);

}  // namespace tallyho::level
