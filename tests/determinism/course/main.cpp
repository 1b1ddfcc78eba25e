// Writes the course to stdout.
#include <iostream>

#include "tests/determinism/course/farm.hpp"

int main() {
  std::cout << tallyho::as_text(tallyho::test::encode_course(tallyho::test::farm_course()));
}
