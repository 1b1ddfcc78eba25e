// An allocator for the libraries that take one, so that running out of memory can be caught.
#pragma once

#include <cstdlib>
#include <new>

namespace tallyho {

/// As malloc, and freed by free.
inline void* allocate_or_throw(std::size_t bytes) {
  void* memory = std::malloc(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

}  // namespace tallyho
