#include "server/ops/http_server.hpp"

#include <array>
#include <list>
#include <system_error>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/eventfd.h>

#include "shared/util/error.hpp"
#include "shared/util/io/clock.hpp"
#include "shared/util/text.hpp"

namespace tallyho::http {
namespace {

constexpr int reply_poll_ms = 3;

/// Sockets that have been shut to make room, and that the library has yet to notice.
constexpr std::size_t closing_connections = 64;

/// So that idle sockets leave descriptors for levels, the database and the other port.
std::size_t connection_limit() { return std::min(limits::connections, allow_many_sockets() / 4); }

constexpr const char* content_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

/// Fills in the port if it is 0. An IPv6 socket takes IPv4 as well.
Descriptor listen_on(Address& address) {
  const SocketName name(address);
  Descriptor listener(socket(name.family(), SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  const auto set = [&listener](int level, int option, int value) {
    return setsockopt(listener.get(), level, option, &value, sizeof value) == 0;
  };
  sockaddr_storage bound{};
  socklen_t size = sizeof bound;
  if (!listener || !set(SOL_SOCKET, SO_REUSEADDR, 1) ||
      (name.family() == AF_INET6 && !set(IPPROTO_IPV6, IPV6_V6ONLY, 0)) ||
      bind(listener.get(), name.get(), name.size()) != 0 ||
      listen(listener.get(), SOMAXCONN) != 0 ||
      getsockname(listener.get(), reinterpret_cast<sockaddr*>(&bound), &size) != 0) {
    const std::string cause = std::generic_category().message(errno);
    throw EnvironmentError(
        fmt::format("cannot use HTTP address {}: {}", to_string(address), cause));
  }
  address.port = address_of(reinterpret_cast<const sockaddr&>(bound)).port;
  return listener;
}

/// The library returns a pointer to a lone int as one to a union, for which it is misaligned.
int descriptor_in(const void* info) { return *static_cast<const int*>(info); }

int descriptor_of(MHD_Connection* connection) {
  return descriptor_in(MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD));
}

Address peer_of(MHD_Connection* connection) {
  socklen_t size = sizeof(sockaddr_storage);
  sockaddr_storage name{.ss_family = AF_INET};
  getpeername(descriptor_of(connection), reinterpret_cast<sockaddr*>(&name), &size);
  return address_of(reinterpret_cast<const sockaddr&>(name));
}

Headers headers_of(MHD_Connection* connection) {
  Headers headers;
  const auto add = [](void* all, MHD_ValueKind, const char* name, const char* value) {
    std::string& joined = (*static_cast<Headers*>(all))[name];
    joined += fmt::format("{}{}", joined.empty() ? "" : ", ", value != nullptr ? value : "");
    return MHD_YES;
  };
  MHD_get_connection_values(connection, MHD_HEADER_KIND, add, &headers);
  return headers;
}

std::string token_in(std::string_view authorization) {
  constexpr std::string_view scheme = "Bearer ";
  if (!equal_ignoring_case(authorization.substr(0, scheme.size()), scheme)) return "";
  return std::string(trim(authorization.substr(scheme.size())));
}

MHD_Result queue(MHD_Connection* connection, const Response& response, MHD_Response* out) {
  if (out == nullptr) return MHD_NO;
  for (const auto& [name, value] : response.headers)
    MHD_add_response_header(out, name.c_str(), value.c_str());
  const MHD_Result result = MHD_queue_response(connection, response.status, out);
  MHD_destroy_response(out);
  return result;
}

MHD_Result send_response(MHD_Connection* connection, Response response) {
  response.headers.insert({{"Content-Type", response.type},
                           {"Content-Security-Policy", content_policy},
                           {"X-Content-Type-Options", "nosniff"},
                           {"Cache-Control", "no-store"}});
  if (response.status == unauthorized) response.headers["WWW-Authenticate"] = "Bearer";
  const bool is_static = !response.static_body.empty();
  const std::string_view body = is_static ? response.static_body : response.body;
  return queue(
      connection, response,
      MHD_create_response_from_buffer(body.size(), const_cast<char*>(body.data()),
                                      is_static ? MHD_RESPMEM_PERSISTENT : MHD_RESPMEM_MUST_COPY));
}

/// No exception may pass through the library.
std::optional<Response> attempt(const std::function<std::optional<Response>()>& poll) {
  try {
    return poll();
  } catch (const InputError& error) {
    return error_response(bad_request, error.what());
  } catch (const std::exception& error) {
    return error_response(internal_error, error.what());
  }
}

}  // namespace

class Server::Loop {
 public:
  Loop(Address address, Handler handler)
      : address_(address), handler_(std::move(handler)), daemon_(start_daemon()) {}

  ~Loop() {
    eventfd_write(stop_event_.get(), 1);
    thread_.join();
    // What the tick has done by now, such as a drain that ends the process, still gets its answer.
    poll_replies(std::numeric_limits<Seconds>::max());
    MHD_quiesce_daemon(daemon_);
    MHD_run(daemon_);
    poll_replies(std::numeric_limits<Seconds>::max());
    MHD_stop_daemon(daemon_);
  }

  Address address() const { return address_; }

 private:
  struct Client {
    MHD_Connection* connection = nullptr;
    Seconds last_request = 0;  ///< or when it connected
    bool shut = false;
    Request request;
    Reply reply;  ///< set while the connection is suspended
    std::optional<Response> response;
  };

  MHD_Daemon* start_daemon() {
    const MHD_AccessHandlerCallback on_request =
        [](void* loop, MHD_Connection* connection, const char* path, const char* method,
           const char* /*version*/, const char* data, std::size_t* size, void** begun) {
          Loop& self = *static_cast<Loop*>(loop);
          if (std::exchange(*begun, loop) == nullptr) return begin(connection, method, path);
          if (*size > 0) return append(connection, {data, std::exchange(*size, 0)});
          return self.answer(client_of(connection));
        };
    const MHD_NotifyConnectionCallback on_connection = [](void* loop, MHD_Connection* connection,
                                                          void** client,
                                                          MHD_ConnectionNotificationCode code) {
      Loop& self = *static_cast<Loop*>(loop);
      if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        *client = &self.admit(connection);
      } else {
        self.clients_.remove_if([&](const Client& other) { return &other == *client; });
      }
    };
    const auto most_sockets = static_cast<unsigned>(
        connection_limit_ + std::min(closing_connections, connection_limit_ / 4));
    MHD_Daemon* daemon = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_UPGRADE, 0, nullptr, nullptr, on_request, this,  //
        MHD_OPTION_LISTEN_SOCKET, listener_.get(),                                 //
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, this,                         //
        MHD_OPTION_CONNECTION_LIMIT, most_sockets,                                 //
        MHD_OPTION_CONNECTION_TIMEOUT, limits::idle_seconds,                       //
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, limits::head_bytes, MHD_OPTION_END);
    if (daemon == nullptr) throw EnvironmentError("cannot serve HTTP on " + to_string(address_));
    return daemon;
  }

  void run() {
    const int events = descriptor_in(MHD_get_daemon_info(daemon_, MHD_DAEMON_INFO_EPOLL_FD));
    std::array<pollfd, 2> watched{{{stop_event_.get(), POLLIN}, {events, POLLIN}}};
    while (watched[0].revents == 0) {
      poll_replies(clock_seconds());
      // The library closes an upgraded socket only in its next run, and does not ask for one.
      do {
        MHD_run(daemon_);
      } while (std::exchange(has_upgraded_, false));
      poll(watched.data(), watched.size(), sleep_ms());
    }
  }

  int sleep_ms() const {
    MHD_UNSIGNED_LONG_LONG due = 0;
    const int idle = MHD_get_timeout(daemon_, &due) == MHD_YES ? static_cast<int>(due) : -1;
    return waiting_.empty() || idle == 0 ? idle : reply_poll_ms;
  }

  static Client& client_of(MHD_Connection* connection) {
    return *static_cast<Client*>(
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context);
  }

  /// A new connection is never turned away, or idle sockets could keep a health check out.
  Client& admit(MHD_Connection* connection) {
    std::size_t open = 0;
    Client* stalest = nullptr;
    for (Client& client : clients_) {
      if (client.shut) continue;
      ++open;
      if (client.reply.poll) continue;
      if (stalest == nullptr || client.last_request < stalest->last_request) stalest = &client;
    }
    if (open >= connection_limit_ && stalest != nullptr) {
      stalest->shut = true;
      shutdown(descriptor_of(stalest->connection), SHUT_RDWR);
    }
    return clients_.emplace_back(Client{connection, clock_seconds()});
  }

  static MHD_Result begin(MHD_Connection* connection, const char* method, const char* path) {
    Client& client = client_of(connection);
    client.last_request = clock_seconds();
    Request& request = client.request;
    request = {method, path, "", "", headers_of(connection), peer_of(connection)};
    request.token = token_in(request.header("Authorization"));
    const auto length = parse_integer(request.header("Content-Length"));
    if (length <= std::int64_t{limits::body_bytes}) return MHD_YES;
    return send_response(connection, too_large());
  }

  /// A chunked body has no length to refuse it by, so what is past the limit is read and dropped.
  static MHD_Result append(MHD_Connection* connection, std::string_view data) {
    std::string& body = client_of(connection).request.body;
    body += data.substr(0, limits::body_bytes + 1 - body.size());
    return MHD_YES;
  }

  static Response too_large() {
    return error_response(content_too_large,
                          fmt::format("the body is over {} bytes", limits::body_bytes));
  }

  MHD_Result answer(Client& client) {
    Reply reply;
    if (client.request.body.size() > limits::body_bytes) client.response = too_large();
    if (!client.response)
      client.response = attempt([&] { return (reply = handler_(client.request)).poll(); });
    if (!client.response && waiting_.size() == limits::waiting_requests) {
      client.response = error_response(unavailable, "too many requests are waiting");
    }
    if (client.response && client.response->on_upgrade) return upgrade(client);
    if (client.response)
      return send_response(client.connection, *std::exchange(client.response, {}));
    client.reply = std::move(reply);
    waiting_.push_back(&client);
    MHD_suspend_connection(client.connection);
    return MHD_YES;
  }

  /// The library gives up its own descriptor at once, so that a socket that has been upgraded
  /// counts against none of its limits.
  MHD_Result upgrade(Client& client) {
    const MHD_UpgradeHandler on_upgraded =
        [](void* loop, MHD_Connection* connection, void*, const char* read, std::size_t count,
           MHD_socket socket, MHD_UpgradeResponseHandle* handle) {
          Client& upgraded = client_of(connection);
          upgraded.shut = true;
          if (Descriptor own(fcntl(socket, F_DUPFD_CLOEXEC, 0)); own)
            upgraded.response->on_upgrade(std::move(own), as_bytes({read, count}));
          MHD_upgrade_action(handle, MHD_UPGRADE_ACTION_CLOSE);
          static_cast<Loop*>(loop)->has_upgraded_ = true;
        };
    return queue(client.connection, *client.response,
                 MHD_create_response_for_upgrade(on_upgraded, this));
  }

  void poll_replies(Seconds now) {
    waiting_.remove_if([now](Client* client) {
      client->response = attempt(client->reply.poll);
      if (!client->response) {
        if (now < client->last_request + client->reply.waiting_time) return false;
        client->response = error_response(unavailable, "the game did not answer in time");
      }
      client->reply = {};
      MHD_resume_connection(client->connection);
      return true;
    });
  }

  Address address_;
  Handler handler_;
  std::size_t connection_limit_ = connection_limit();
  Descriptor listener_ = listen_on(address_);
  std::list<Client> clients_;
  std::list<Client*> waiting_;
  bool has_upgraded_ = false;
  MHD_Daemon* daemon_;
  Descriptor stop_event_{eventfd(0, EFD_CLOEXEC)};
  std::thread thread_{[this] { run(); }};
};

Server::Server(Address address, Handler handler)
    : loop_(std::make_unique<Loop>(address, std::move(handler))) {}

Server::~Server() = default;

Address Server::address() const { return loop_->address(); }

}  // namespace tallyho::http
