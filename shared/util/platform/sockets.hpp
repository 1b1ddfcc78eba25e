// The system's socket headers, and the two things that Windows does its own way.
#pragma once

#include <cerrno>
#include <system_error>

#if defined(_WIN32)
#include <winsock2.h>
#include <ws2tcpip.h>
#elif defined(__wasi__)
#include <arpa/inet.h>
#else
#include <arpa/inet.h>
#include <netdb.h>
#endif

namespace tallyho {

/// Must come before the first use of a socket or a name. Safe to repeat.
inline bool start_sockets() {
#ifdef _WIN32
  static const bool started = [] {
    WSADATA details;
    return WSAStartup(MAKEWORD(2, 2), &details) == 0;
  }();
  return started;
#else
  return true;
#endif
}

/// Why this thread's last call on a socket failed.
inline std::error_code socket_error() {
#ifdef _WIN32
  return {WSAGetLastError(), std::system_category()};
#else
  return {errno, std::generic_category()};
#endif
}

}  // namespace tallyho
