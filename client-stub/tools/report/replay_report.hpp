// The HTML report of a replay: predicted against actual.
#pragma once

#include <functional>

#include "client-stub/library/client.hpp"
#include "client-stub/tools/report/page.hpp"

namespace tallyho::report {

/// Gathers each comparison that a client makes on its first level, and draws them.
class ReplayReport {
 public:
  /// After each `receive`.
  void observe(const client::Client& client);

  std::string html(const Summary& summary) const;

 private:
  using Result = client::Comparison::Result;

  struct Sample {
    Seconds time = 0;
    Result result = Result::agreed;
    bool on_ground = false;
    Vec3 predicted;
    Vec3 actual;
    float speed = 0;
    float predicted_speed = 0;
    std::optional<float> cap;
  };

  using Reading = std::function<Point(const Sample&)>;

  void list(const client::Comparison& comparison, const client::PredictionStats& stats);
  std::vector<Point> trace(const Reading& reading) const;
  std::vector<Line> with_marks(std::vector<Line> lines, const Reading& reading) const;
  std::string draw_path() const;

  std::shared_ptr<const World> world_;
  protocol::Epoch epoch_ = 0;
  Tick first_tick_ = 0;
  Angle first_yaw_ = 0;
  std::vector<Sample> moments_;
  std::vector<std::vector<std::string>> differences_{
      {"Time", "Tick", "What happened", "Field", "Predicted", "Actual"}};
  client::PredictionStats listed_;
};

}  // namespace tallyho::report
