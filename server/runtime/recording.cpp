#include "server/runtime/recording.hpp"

#include <chrono>

namespace tallyho::runtime {
namespace {

record::UtcMs utc_now() {
  using namespace std::chrono;
  return duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
}

}  // namespace

std::unique_ptr<record::Recorder> make_recorder(const Config& config, game::Match& match,
                                                const net::NetServer& net, const Log& log) {
  if (config.record.path.empty()) return nullptr;
  // Recordings are handed around, and these say more of the host than of the match.
  Config described = config;
  described.secret_files.clear();
  described.results = {};
  described.net.reserved_accounts.clear();
  SettingTable table;
  describe(table, described);
  const auto client_of = [&net](Slot slot) {
    const auto session = net.session(slot);
    return session ? record::Client{session->account, session->round_trip.mean_ms}
                   : record::Client{};
  };
  return std::make_unique<record::Recorder>(
      config.record, table, match,
      record::RecorderCallbacks{utc_now, client_of,
                                [&log](std::string_view line) { log.info(line); },
                                [&log](std::string_view line) { log.warn(line); }});
}

}  // namespace tallyho::runtime
