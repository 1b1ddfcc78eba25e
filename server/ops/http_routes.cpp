#include "server/ops/http_routes.hpp"

#include <fmt/format.h>

#include "server/ops/live_files.hpp"
#include "server/ops/metrics.hpp"
#include "shared/util/error.hpp"

namespace tallyho::ops {
namespace {

using http::at_once;
using http::error_response;
using http::media_type_of;
using http::plain_text;
using http::Response;

constexpr Seconds drawing_patience = 1;

/// Makes replies from values no older than their requests. Those that share one share its text.
template <typename Value, typename Write>
auto fresh(OnRequest<Value>& source, Write write) {
  const auto last = std::make_shared<std::pair<Nanoseconds, Response>>();
  return [&source, write, last]() -> http::Reply {
    return {[&source, write, last, asked = clock_now()]() -> std::optional<Response> {
      const auto* made = source.since(asked);
      if (made == nullptr) return std::nullopt;
      if (last->first != made->at) *last = {made->at, {http::ok, write(made->value)}};
      return last->second;
    }};
  };
}

bool is_ready(const std::shared_future<std::string>& text) {
  return text.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace

HttpRoutes::HttpRoutes(OpsChannels& channels, std::string made_token,
                       WrongTokenCallback on_wrong_token)
    : channels_(channels),
      made_token_(std::move(made_token)),
      on_wrong_token_(std::move(on_wrong_token)) {
  get("/healthz", Access::open, [this] { return at_once(health()); });
  get("/readyz", Access::open, [this] { return at_once(readiness()); });
  get("/metrics", Access::open, [this] {
    return at_once({http::ok, metrics_text(channels_.metrics.get()), "text/plain; version=0.0.4"});
  });
  get("/api/v1/status", Access::open, fresh(channels.report, public_status_json));

  get("/api/v1/admin/status", Access::admin, fresh(channels.report, admin_status_json));
  for (const std::string_view name : names_of(AdminAction{})) {
    const auto action = or_throw(parse_name<AdminAction>(name));
    routes_[fmt::format("/api/v1/admin/{}", name)] = {
        action == AdminAction::bans ? "GET" : "POST", Access::admin,
        [this, action](const http::Request& request, const AdminToken& token) {
          AdminCommand command = parse_admin_command(action, request.body);
          command.by = token.name;
          command.from = to_string(request.from.ip);
          return post_command(std::move(command));
        }};
  }

  for (const LiveFile file : live_files()) {
    get(file.name == "index.html" ? "/" : fmt::format("/live/{}", file.name), Access::open, [file] {
      return at_once({http::ok, std::string(file.text), media_type_of(file.name)});
    });
  }
  get("/live/scene", Access::admin, fresh(channels.scene, scene_json));
  get("/live/level", Access::admin, [this] { return level(); });
}

void HttpRoutes::get(std::string path, Access access, std::function<http::Reply()> reply) {
  routes_[std::move(path)] = {"GET", access,
                              [reply = std::move(reply)](const auto&...) { return reply(); }};
}

http::Reply HttpRoutes::handle(const http::Request& request) {
  const auto found = routes_.find(request.path);
  if (found == routes_.end()) return at_once(error_response(http::not_found, "no such route"));
  const Route& route = found->second;
  const auto token = route.access == Access::admin ? find_token(request.token) : AdminToken{};
  if (!token) {
    if (!request.token.empty()) on_wrong_token_(request);
    return at_once(error_response(http::unauthorized, "the admin token is missing or wrong"));
  }
  if ((request.method == "HEAD" ? "GET" : request.method) != route.method) {
    return at_once(http::wrong_method(route.method));
  }
  if (route.method != "GET" && token->access != TokenAccess::full) {
    return at_once(error_response(http::forbidden,
                                  fmt::format("the token {} may only read", quote(token->name))));
  }
  return route.handler(request, *token);
}

std::optional<AdminToken> HttpRoutes::find_token(const std::string& secret) const {
  std::vector<AdminToken> tokens = channels_.tokens.get();
  if (tokens.empty() && !made_token_.empty()) tokens.push_back({.secret = made_token_});
  for (const AdminToken& token : tokens) {
    if (crypto::equal_secrets(secret, token.secret)) return token;
  }
  return std::nullopt;
}

Response HttpRoutes::health() const {
  if (!has_stalled(channels_.metrics.get().last_tick)) return plain_text(http::ok, "ok");
  return plain_text(http::unavailable, "the tick has stalled");
}

Response HttpRoutes::readiness() const {
  const ServiceState service = channels_.metrics.get().service;
  return service == ServiceState::open ? health() : plain_text(http::unavailable, name_of(service));
}

http::Reply HttpRoutes::post_command(AdminCommand command) {
  const auto ticket = channels_.commands.post(std::move(command));
  if (!ticket) return at_once(error_response(http::unavailable, "too many commands are waiting"));
  const auto poll = [ticket, posted = clock_seconds()]() -> std::optional<Response> {
    if (!ticket->taken && clock_seconds() - posted > http::limits::waiting_time)
      return error_response(http::unavailable, "the game did not answer in time");
    if (!ticket->done) return std::nullopt;
    const AdminResult& result = ticket->result;
    if (result.status != http::ok) return error_response(result.status, result.message);
    return Response{http::ok, result_json(ticket->command.action, result)};
  };
  return {poll, max_command_time};
}

/// A level is drawn when it is first asked for, and on a thread of its own: a large one takes long
/// enough to fail a health check, and perhaps longer than a request may wait. 202 says to ask
/// again.
http::Reply HttpRoutes::level() {
  return {[this, asked = clock_now()]() -> std::optional<Response> {
    const auto* made = channels_.report.since(asked);
    if (made == nullptr) return std::nullopt;
    if (drawing_.valid() && !is_ready(drawing_)) {
      if (clock_now() - asked < to_nanoseconds(drawing_patience)) return std::nullopt;
      return Response{http::accepted, "{}"};
    }
    const protocol::Epoch epoch = made->value.epoch;
    if (drawn_epoch_ == epoch) return Response{http::ok, drawing_.get()};
    auto arena = made->value.arena.lock();
    if (!arena) return error_response(http::unavailable, "the map is changing");
    drawn_epoch_ = epoch;
    auto draw = [arena = std::move(arena), epoch, mode = made->value.mode]() mutable {
      return level_json(*std::exchange(arena, nullptr), epoch, mode);
    };
    drawing_ = std::async(std::launch::async, std::move(draw));
    return std::nullopt;
  }};
}

}  // namespace tallyho::ops
