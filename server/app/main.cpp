#include "shared/io/command_line.hpp"

int main(int argc, char** argv) {
  tallyho::Program program("tallyho-server", "The Tallyho dedicated game server.");
  return program.run(argc, argv, "serve");
}
