#pragma once

#include "shared/util/io/command_line.hpp"

namespace tallyho::client {

void add_replay_command(Command root);
void add_bots_command(Command root);

}  // namespace tallyho::client
