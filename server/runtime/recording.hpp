#pragma once

#include "server/net/sessions/session_manager.hpp"
#include "server/record/recorder.hpp"
#include "server/runtime/config.hpp"

namespace tallyho::runtime {

/// Null unless the config asks for recordings. `sessions` and `log` must outlive it.
std::unique_ptr<record::Recorder> make_recorder(const Config& config, game::Match& match,
                                                const net::SessionManager& sessions,
                                                const Log& log);

}  // namespace tallyho::runtime
