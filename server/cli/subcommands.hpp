#pragma once

#include "shared/util/io/command_line.hpp"

namespace tallyho::app {

void add_serve_command(Command root);
void add_admin_command(Command root);
void add_check_command(Command root);
void add_keygen_command(Command root);
void add_token_command(Command root);
void add_db_command(Command root);
void add_simulate_command(Command root);
void add_verify_command(Command root);
void add_inspect_command(Command root);

}  // namespace tallyho::app
