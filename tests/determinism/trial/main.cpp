// Reads a course from stdin, and prints the trial's report.
#include <iostream>
#include <iterator>

#include "tests/determinism/trial/trial.hpp"

int main() try {
  const tallyho::Bytes course(std::istreambuf_iterator<char>(std::cin), {});
  std::cout << tallyho::test::run_trial(tallyho::test::decode_course(course)).report;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
