// Reads a course from stdin, and prints the trial's report.
#include <cstdio>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

#include "tests/determinism/trial/trial.hpp"

int main() {
#ifdef _WIN32
  for (std::FILE* stream : {stdin, stdout}) _setmode(_fileno(stream), _O_BINARY);
#endif
  tallyho::Bytes course;
  for (int byte = 0; (byte = std::getchar()) != EOF;)
    course.push_back(static_cast<std::uint8_t>(byte));
  using namespace tallyho::test;
  std::fputs(report_on_every_version(decode_course(course)).c_str(), stdout);
}
