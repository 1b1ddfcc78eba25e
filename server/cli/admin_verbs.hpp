// The admin commands as a person types them, for `admin` and for the console.
#pragma once

#include <span>
#include <string>

#include <nlohmann/json_fwd.hpp>

namespace tallyho::cli {

/// It has its route's name.
struct AdminVerb {
  struct Argument {
    const char* field = nullptr;  ///< of the request, that it fills
    const char* help = nullptr;
  };

  const char* name;
  const char* help;
  Argument first;
  Argument second;
  bool has_reason = false;
  bool has_length = false;
  void (*print)(const nlohmann::json&) = nullptr;  ///< set for those that only read
};

std::span<const AdminVerb> admin_verbs();

struct AdminArguments {
  std::string first;
  std::string second;
  std::string reason;
  int minutes = 0;
  bool replace = false;
};

/// The JSON of the request.
std::string admin_body(const AdminVerb& verb, const AdminArguments& arguments);

/// On standard output, for a person.
void print_answer(const AdminVerb& verb, const nlohmann::json& answer);

}  // namespace tallyho::cli
