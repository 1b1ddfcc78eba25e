// The subcommands of tallyho-server, each in a file of its name.
#pragma once

#include "shared/util/io/command_line.hpp"

namespace tallyho::cli {

void add_serve_command(Subcommand root);
void add_admin_command(Subcommand root);
void add_check_command(Subcommand root);
void add_keygen_command(Subcommand root);
void add_token_command(Subcommand root);
void add_db_command(Subcommand root);
void add_simulate_command(Subcommand root);
void add_verify_command(Subcommand root);
void add_inspect_command(Subcommand root);
void add_playback_command(Subcommand root);

}  // namespace tallyho::cli
