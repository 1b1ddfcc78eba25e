// Connects a recorder to the running server.
#pragma once

#include "server/net/net_server.hpp"
#include "server/record/recorder.hpp"
#include "server/runtime/config.hpp"

namespace tallyho::runtime {

/// Null unless the config asks for recordings. `net` and `log` must outlive it.
std::unique_ptr<record::Recorder> make_recorder(const Config& config, game::Match& match,
                                                const net::NetServer& net, const Log& log);

}  // namespace tallyho::runtime
