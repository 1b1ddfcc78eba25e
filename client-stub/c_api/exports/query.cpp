// The exported functions that ask a server about itself.
#include "client-stub/c_api/exports/boundary.hpp"
#include "client-stub/c_api/structs.hpp"
#include "client-stub/library/server_query.hpp"

using namespace tallyho;
using namespace tallyho::c_api;

tallyho_result tallyho_open_query(const char* address, tallyho_query* query) {
  return guarded([&]() -> Outcome {
    if (query == nullptr) return null_argument("query");
    *query = 0;
    if (address == nullptr) return null_argument("address");
    auto opened = resolve_address(address).and_then(client::ServerQuery::open);
    if (!opened) return Failure(opened.error());
    *query = Handles<client::ServerQuery>::instance().add(std::move(*opened));
    return TALLYHO_OK;
  });
}

tallyho_result tallyho_update_query(tallyho_query query, double now, tallyho_server_info* info) {
  return Handles<client::ServerQuery>::instance().use(
      query, [&](client::ServerQuery& asking) -> Outcome {
        if (!std::isfinite(now)) return input_failure("now is not finite");
        const auto size = size_of(info);
        if (!size) return Failure(size.error());
        asking.update(now);
        const auto& answer = asking.answer();
        if (!answer) return asking.timed_out() ? TALLYHO_ENDED : TALLYHO_NONE;

        tallyho_server_info result{
            .round_trip_ms = static_cast<std::uint32_t>(std::lround(answer->round_trip * 1000)),
            .players = static_cast<std::uint32_t>(answer->players),
            .max_players = static_cast<std::uint32_t>(answer->max_players),
            .bots = static_cast<std::uint32_t>(answer->bots),
            .needs_password = answer->needs_password};
        copy_text(result.name, answer->name);
        copy_text(result.level_name, answer->level_name);
        copy_text(result.version, answer->version);
        write_struct(result, info, *size);
        return TALLYHO_OK;
      });
}

tallyho_result tallyho_close_query(tallyho_query query) {
  return Handles<client::ServerQuery>::instance().close(query);
}
