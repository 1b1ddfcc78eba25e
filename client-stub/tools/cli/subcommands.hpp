// The subcommands of tallyho-client, each in a file of its name.
#pragma once

#include "shared/util/io/command_line.hpp"

namespace tallyho::client {

void add_replay_command(Subcommand root);
void add_bots_command(Subcommand root);

}  // namespace tallyho::client
