#include "client-stub/tools/cli/subcommands.hpp"

int main(int argc, char** argv) {
  tallyho::Program program("tallyho-client", "Checks and load-tests a Tallyho server.");
  tallyho::client::add_replay_command(program.root());
  tallyho::client::add_bots_command(program.root());
  return program.run(argc, argv);
}
