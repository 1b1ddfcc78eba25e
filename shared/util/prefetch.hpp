// A server sleeps between ticks and wakes with cold caches, so much of a tick is spent waiting for
// memory. What is asked for together is waited for once. A hint never changes a result.
#pragma once

#include <cstddef>
#include <span>

namespace tallyho {

template <typename Item>
void prefetch([[maybe_unused]] std::span<const Item> items) {
#ifdef __GNUC__
  constexpr std::size_t cache_line_bytes = 64;
  const std::span<const std::byte> bytes = std::as_bytes(items);
  for (std::size_t at = 0; at < bytes.size(); at += cache_line_bytes)
    __builtin_prefetch(&bytes[at]);
  if (!bytes.empty()) __builtin_prefetch(&bytes.back());
  // GCC drops the calls to a function that does nothing but prefetch.
  asm volatile("");
#endif
}

template <typename Object>
void prefetch(const Object& object) {
  prefetch(std::span(&object, 1));
}

}  // namespace tallyho
