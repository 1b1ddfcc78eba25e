// Writes the course to stdout.
#include <iostream>

#include "tests/determinism/course/farm.hpp"

int main() try {
  std::cout << tallyho::as_text(tallyho::test::encode_course(tallyho::test::farm_course()));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
