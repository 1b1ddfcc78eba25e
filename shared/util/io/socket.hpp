// POSIX sockets of either family: a descriptor that closes itself, and an address as the system
// takes it.
#pragma once

#include <utility>

#include <sys/socket.h>

#include "shared/util/address.hpp"

namespace tallyho {

class Descriptor {
 public:
  /// Negative for none, as a failed call returns.
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }

 private:
  int number_;
};

class SocketName {
 public:
  explicit SocketName(Address address);

  int family() const { return storage_.ss_family; }
  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage_); }
  socklen_t size() const;

 private:
  sockaddr_storage storage_{};
};

/// `name` is of IPv4 or IPv6.
Address address_of(const sockaddr& name);

/// Raises the limit on open files, which is often 1024, as far as a process may. Returns it.
std::size_t allow_many_sockets();

}  // namespace tallyho
