#pragma once

#include "shared/util/io/command_line.hpp"

namespace tallyho::app {

/// `check MAP`: loads a level as `serve` would, and reports on it.
void add_check_command(Command root);

}  // namespace tallyho::app
