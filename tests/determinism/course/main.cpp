// Writes the built-in level to stdout, as a course.
#include <iostream>

#include "tests/determinism/course/farm.hpp"

int main() {
  std::cout << tallyho::as_text(tallyho::test::encode_course(tallyho::test::farm_course()));
}
