#include "tests/ops/peers.hpp"

#include "shared/util/error.hpp"
#include "shared/util/http/client.hpp"

namespace tallyho::test {
namespace {

client::ClientOptions idle_client_options(const ServerProcess& server, std::string_view name,
                                          const crypto::KeyPair& identity) {
  client::ClientOptions options{{.server = or_throw(protocol::connector_for(server.address())),
                                 .identity = identity,
                                 .timeout = timeout.count()}};
  options.hello.name = name;
  return options;
}

runtime::Config manual_config(const TempFolder& folder) {
  runtime::Config config;
  config.key_file = folder.file("server.key");
  config.database = folder.file("profiles.db");
  config.spool = folder.file("spool");
  config.net.bind = "127.0.0.1";
  config.net.port = 0;
  config.http = {"127.0.0.1:0", "token"};
  config.log.level = runtime::LogLevel::error;
  return config;
}

}  // namespace

nlohmann::json json_of(const http::Response& response) {
  return nlohmann::json::parse(response.body);
}

IdleClient::IdleClient(const ServerProcess& server, std::string_view name,
                       const crypto::KeyPair& identity)
    : client_(or_throw(client::Client::connect(idle_client_options(server, name, identity),
                                               std::make_shared<client::LevelCache>(),
                                               clock_seconds()))) {}

bool IdleClient::until(const std::function<bool()>& condition) {
  return eventually([&] {
    client_->receive(clock_seconds());
    for (const Event& event : client_->events()) heard_.push_back(event.text);
    while (client_->wants_input()) client_->advance({});
    client_->send();
    return condition();
  });
}

bool IdleClient::joins() {
  until([&] { return client_->playing() || client_->ended(); });
  return client_->playing();
}

bool IdleClient::hears(std::string_view text) {
  return until([&] { return std::ranges::count(heard_, text) > 0; });
}

protocol::Goodbye IdleClient::goodbye() {
  until([&] { return client_->ended().has_value(); });
  return client_->ended().value();
}

void IdleClient::say(std::string_view text) {
  client_->say(text);
  client_->send();
}

void IdleClient::leave() {
  client_->leave();
  goodbye();
}

ManualServer::ManualServer()
    : config(manual_config(folder)),
      log(config.log),
      server(config, log),
      service(config, log, server.monitor().channels()) {}

http::Response ManualServer::call(const http::Request& request) const {
  return http::call(service.address().value(), request, timeout.count());
}

}  // namespace tallyho::test
