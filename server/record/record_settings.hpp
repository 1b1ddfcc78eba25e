// The settings of recording.
#pragma once

#include <string>

#include "shared/util/setting_table.hpp"

namespace tallyho::record {

struct RecordSettings {
  std::string path;
  int max_mib = 1024;
};

inline void describe(SettingTable& table, RecordSettings& settings) {
  table.add("record.path", settings.path,
            "Where matches are recorded; empty for nowhere. The first goes to this file and later "
            "ones beside it, or all go into it if it is a folder.");
  table.add("record.max_mib", settings.max_mib, {1, 1 << 24},
            "How many mebibytes the recordings there may take. The oldest are deleted to make "
            "room, and a match that would pass this by itself is recorded only that far.");
}

}  // namespace tallyho::record
