#pragma once

#include "shared/util/io/command_line.hpp"

namespace tallyho::app {

void add_inspect_command(Command root);

}  // namespace tallyho::app
