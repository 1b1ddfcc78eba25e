#include "tests/game/allocations.hpp"

#include <cstdlib>
#include <new>

#include <LinearMath/btAlignedAllocator.h>

namespace {

thread_local unsigned allocation_count = 0;

void* counted_malloc(std::size_t bytes) {
  ++allocation_count;
  return std::malloc(bytes == 0 ? 1 : bytes);
}

}  // namespace

void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept {
  return counted_malloc(bytes);
}

void* operator new(std::size_t bytes) {
  if (void* memory = counted_malloc(bytes)) return memory;
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

namespace tallyho::game {

int allocations_in(const std::function<void()>& action) {
  btAlignedAllocSetCustom(counted_malloc, nullptr);
  const unsigned before = allocation_count;
  action();
  return static_cast<int>(allocation_count - before);
}

}  // namespace tallyho::game
