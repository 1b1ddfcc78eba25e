#include "client-stub/c_api/exports/boundary.hpp"

#include <array>
#include <atomic>

namespace tallyho::c_api {
namespace {

/// Of a fixed size, since it must also hold "out of memory".
std::array<char, 512>& last_error() {
  thread_local std::array<char, 512> text{};
  return text;
}

}  // namespace

tallyho_result fail(tallyho_result result, std::string_view cause) {
  auto& text = last_error();
  text[cause.copy(text.data(), text.size() - 1)] = '\0';
  return result;
}

std::uint64_t new_handle() {
  static std::atomic<std::uint64_t> newest = 0;
  return ++newest;
}

Result<std::uint32_t> size_of(const void* theirs) {
  if (theirs == nullptr) return null_argument("the struct");
  std::uint32_t size = 0;
  std::memcpy(&size, theirs, sizeof size);
  if (size == 0 || size % sizeof size != 0)
    return input_failure("set the struct's size to its sizeof");
  return size;
}

}  // namespace tallyho::c_api

const char* tallyho_last_error() { return tallyho::c_api::last_error().data(); }

const char* tallyho_version() { return TALLYHO_VERSION; }
