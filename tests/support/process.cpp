#include "tests/support/process.hpp"

#include <csignal>
#include <thread>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/util/error.hpp"
#include "shared/util/io/file.hpp"

namespace tallyho::test {
namespace {

constexpr std::size_t max_output_bytes = 256 * mebibyte;

std::vector<char*> c_strings(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

Process::Process(std::vector<std::string> command, std::vector<std::string> environment) {
  // The first of two with one name counts, so nothing is cached in the real home.
  environment.push_back("XDG_CACHE_HOME=" + folder_.file("cache"));
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with("TALLYHO_")) environment.emplace_back(*entry);
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder_.path().c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "out", O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "err", O_WRONLY | O_CREAT, 0600);
  const int error = posix_spawnp(&id_, command.front().c_str(), &actions, nullptr,
                                 c_strings(command).data(), c_strings(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw EnvironmentError("cannot start " + command.front());
}

Process::~Process() {
  if (!running()) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

bool Process::running() {
  int status = 0;
  if (!exit_code_ && waitpid(id_, &status, WNOHANG) == id_) {
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return !exit_code_;
}

void Process::signal(int number) {
  if (running()) kill(id_, number);
}

std::string Process::out() const { return read_file(folder_.file("out"), max_output_bytes); }
std::string Process::err() const { return read_file(folder_.file("err"), max_output_bytes); }

Outcome Process::finish() {
  if (!eventually([&] { return !running(); })) throw EnvironmentError("still running:\n" + err());
  return {*exit_code_, out(), err()};
}

Outcome run(std::string_view program, std::vector<std::string> arguments,
            std::vector<std::string> environment) {
  arguments.insert(arguments.begin(), program_path(program));
  return Process(std::move(arguments), std::move(environment)).finish();
}

}  // namespace tallyho::test
