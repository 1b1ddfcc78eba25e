// What the public web port answers, and what it does not.
#include <gmock/gmock.h>

#include "server/web/web_routes.hpp"
#include "shared/util/error.hpp"
#include "shared/util/http/client.hpp"
#include "tests/ops/peers.hpp"

namespace tallyho::test {
namespace {

using testing::HasSubstr;

/// "HOST:PORT"
std::string web_address_of(const ServerProcess& server) {
  const std::string link = server.word_after("play at http://");
  return link.substr(0, link.size() - 1);
}

Outcome load_by_websocket(const ServerProcess& server) {
  return run("tallyho-client", {"bots", "--count", "2", "--seconds", "0.5", "--json", "--connect",
                                "ws://" + web_address_of(server)});
}

TEST(WebPort, HasNoRouteOfTheHttpPort) {
  const ServerProcess server({"--web", "127.0.0.1:0"});
  const Address web = or_throw(resolve_address(web_address_of(server)));
  const auto status_of = [&](const char* method, const char* path) {
    return http::call(web, {method, path, "", server.token()}, timeout.count()).status;
  };
  for (const char* path : {"/api/v1/admin/status", "/api/v1/status", "/metrics", "/live/scene"}) {
    EXPECT_EQ(server.get(path, server.token()).status, 200) << path;
    EXPECT_EQ(status_of("GET", path), 404) << path;
  }
  EXPECT_EQ(status_of("POST", "/api/v1/admin/drain"), 405);
  EXPECT_EQ(status_of("GET", "/socket"), 400);
}

TEST(WebPort, ServesIpv6AndBansItsRanges) {
  const ServerProcess server({"--web", "[::1]:0"});
  const Outcome played = load_by_websocket(server);
  EXPECT_EQ(played.exit_code, 0) << played.err;
  EXPECT_EQ(nlohmann::json::parse(played.out)["connected"], 2);
  EXPECT_TRUE(server.logs("from [::1]:"));

  ASSERT_EQ(server.post("/api/v1/admin/ban", R"({"target": "::/64"})", server.token()).status, 200);
  EXPECT_THAT(load_by_websocket(server).err, HasSubstr("banned"));
  EXPECT_TRUE(IdleClient(server, "by IPv4").joins());
}

TEST(WebPort, NamesTheSettingThatIsWrong) {
  for (const char* bad : {"web.listen=27962", "web.listen=[::1", "web.trusted_proxies=proxy"}) {
    const Outcome outcome = run("tallyho-server", {"serve", "--bind", "127.0.0.1", "--port", "0",
                                                   "--http", "off", "--set", bad});
    EXPECT_EQ(outcome.exit_code, 2) << bad;
    EXPECT_THAT(outcome.err, HasSubstr(std::string(bad).substr(0, 10)));
  }
}

class WebRoutes : public testing::Test {
 protected:
  http::Response get(const char* path, http::Headers headers = {}) const {
    return routes_.handle({"GET", path, "", "", std::move(headers)});
  }

 private:
  static constexpr std::array<web::PageFile, 2> files{
      {{"index.html", "page", "zipped page"}, {"a-1f.wasm", "code", "zipped code"}}};
  protocol::UpgradeQueue upgrades_;
  web::WebRoutes routes_{{}, files, upgrades_};
};

TEST_F(WebRoutes, CompressOnlyForThoseWhoAsk) {
  EXPECT_EQ(get("/").static_body, "page");
  EXPECT_EQ(get("/").headers.at("Cache-Control"), "no-cache");
  const http::Response code = get("/a-1f.wasm", {{"accept-encoding", "br, gzip;q=0.8"}});
  EXPECT_EQ(code.static_body, "zipped code");
  EXPECT_EQ(code.headers.at("Content-Encoding"), "gzip");
  EXPECT_EQ(code.type, "application/wasm");
  EXPECT_EQ(get("/../a-1f.wasm").status, 404);
}

TEST_F(WebRoutes, AnswerTheHandshakeOfRfc6455) {
  http::Headers headers{{"Connection", "Upgrade"},
                        {"Upgrade", "websocket"},
                        {"Sec-WebSocket-Version", "13"},
                        {"Sec-WebSocket-Key", "dGhlIHNhbXBsZSBub25jZQ=="}};
  EXPECT_EQ(get("/socket", headers).headers.at("Sec-WebSocket-Accept"),
            "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
  headers["Sec-WebSocket-Key"] = "short";
  EXPECT_THROW(get("/socket", headers), InputError);
  headers["Sec-WebSocket-Version"] = "8";
  EXPECT_EQ(get("/socket", headers).status, 426);
}

}  // namespace
}  // namespace tallyho::test
