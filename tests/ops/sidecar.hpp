// A mock of the Agones sidecar's REST API.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace tallyho::test {

/// It keeps the real one's contract. Numbers of 64 bits are strings, a change of state comes later
/// than its call, a PATCH of a list replaces what it names, and adding a duplicate or removing what
/// is absent answers 500. It fails the test for a call that a real one would not know.
class Sidecar {
 public:
  using Metadata = std::map<std::string, std::string>;

  struct State {
    std::string state = "Scheduled";
    Metadata labels;
    Metadata annotations;
    std::vector<std::string> players;
    std::size_t capacity = 64;

    int readies = 0;
    int healths = 0;
    int shutdowns = 0;
    int watches = 0;
    int list_failures_left = 0;

    /// Whether an allocation that asks for a free slot would match it.
    bool has_room() const { return state != "Shutdown" && players.size() < capacity; }
  };

  static constexpr int public_port = 7654;

  explicit Sidecar(std::uint16_t port = 0, int list_failures = 0);
  ~Sidecar();

  std::uint16_t port() const;
  std::vector<std::string> environment() const;
  State state() const;

  /// Once it is ready, as a matchmaker would.
  void allocate(const Metadata& labels = {}, const Metadata& annotations = {},
                const std::vector<std::string>& seats = {});
  /// Ends each watch that is open, after a line that is no GameServer.
  void break_watches();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tallyho::test
