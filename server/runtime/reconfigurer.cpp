#include "server/runtime/reconfigurer.hpp"

#include <fmt/core.h>

#include "shared/util/error.hpp"

namespace tallyho::runtime {

void Reconfigurer::submit(Kind kind, SettingList values, Callback callback) {
  if (requests_.size() == max_waiting)
    throw EnvironmentError(fmt::format("{} changes of settings are already waiting", max_waiting));
  requests_.push_back({kind, std::move(values), std::move(callback)});
}

void Reconfigurer::update(const Config& running, const SharedPlaylist& upcoming,
                          bool match_can_change, const Apply& apply) {
  if (requests_.empty()) return;
  if (!job_.valid() && !planned_) start(running, upcoming);
  if (job_.valid() && job_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    planned_ = job_.get();
  if (!planned_ || (*planned_ && !(*planned_)->match_now.empty() && !match_can_change)) return;

  const Result<ConfigChange> change = std::move(*planned_);
  planned_.reset();
  const Request request = std::move(requests_.front());
  requests_.pop_front();
  if (change) apply(*change);
  if (change && request.kind == Kind::pin) pinned_ = request.values;
  request.callback(change);
}

void Reconfigurer::start(const Config& running, const SharedPlaylist& upcoming) {
  const bool reloads = requests_.front().kind == Kind::reload;
  const auto plan = [this, running, upcoming, reloads,
                     values =
                         reloads ? pinned_ : requests_.front().values]() -> Result<ConfigChange> {
    try {
      return plan_change(running, upcoming,
                         with_values(reloads ? load_() : upcoming->config, values),
                         reloads ? FileReading::all : FileReading::only_new);
    } catch (const InputError& error) {
      return input_failure(error.what());
    } catch (const std::exception& error) {
      return environment_failure(error.what());
    }
  };
  try {
    job_ = std::async(std::launch::async, plan);
  } catch (const std::system_error& error) {
    planned_ = environment_failure(error.what());
  }
}

}  // namespace tallyho::runtime
