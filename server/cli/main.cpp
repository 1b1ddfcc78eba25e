#include "server/cli/subcommands.hpp"
#include "shared/util/io/command_line.hpp"

int main(int argc, char** argv) {
  tallyho::Program program("tallyho-server", "The Tallyho dedicated game server.");
  tallyho::cli::add_serve_command(program.root());
  tallyho::cli::add_admin_command(program.root());
  tallyho::cli::add_check_command(program.root());
  tallyho::cli::add_keygen_command(program.root());
  tallyho::cli::add_token_command(program.root());
  tallyho::cli::add_db_command(program.root());
  tallyho::cli::add_simulate_command(program.root());
  tallyho::cli::add_verify_command(program.root());
  tallyho::cli::add_inspect_command(program.root());
  tallyho::cli::add_playback_command(program.root());
  return program.run(argc, argv, "serve");
}
