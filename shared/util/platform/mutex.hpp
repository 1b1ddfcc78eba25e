// Mutexes, which do nothing where there are no threads.
#pragma once

#include <mutex>

namespace tallyho {

#ifdef __wasi__
struct Mutex {
  void lock() {}
  void unlock() {}
};
#else
using Mutex = std::mutex;
#endif

}  // namespace tallyho
