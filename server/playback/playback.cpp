#include "server/playback/playback.hpp"

#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "shared/util/error.hpp"
#include "shared/util/overloaded.hpp"

namespace tallyho::playback {
namespace {

using record::minutes_and_seconds;

constexpr int status_period_ms = 500;
/// Of all viewers together. Dragging a playback bar makes a stream of seeks, which are all obeyed.
constexpr Rate announcement_rate{1, 8};
/// A shorter wait for the first player is not worth a line.
constexpr Seconds notable_idle_time = 5;

double to_the_millisecond(Seconds seconds) { return std::round(seconds * 1000) / 1000; }

}  // namespace

Playback::Playback(ByteView file)
    : playhead_(file),
      viewers_(playhead_.replay().match().settings(), playhead_.replay().match().arena(), 0, 0,
               game::AnimalSpawns{}),
      view_(playhead_, viewers_) {
  if (first_viewer_slot() == max_slots) {
    throw InputError(
        fmt::format("its players reach slot {}, which leaves none for a viewer", max_slots - 1));
  }
}

void Playback::simulate(game::CommandQueue& commands, net::NetServer& net, Nanoseconds deadline) {
  viewers_.clear_events();
  for (game::MatchCommand& command : commands) take(command, net);
  commands.clear();
  // Picking inputs looks for those who have just joined.
  view_.refresh();
  viewers_.step(net.pick_inputs());

  const bool was_paused = playhead_.paused();
  if (!viewers_.players().empty()) playhead_.advance();
  playhead_.catch_up(deadline);
  view_.refresh();

  for (const Event& event : viewers_.events()) {
    if (event.type != EventType::joined) continue;
    greet(event.actor, net);
    status_due_ = 0;
  }
  if (playhead_.paused() && !was_paused) {
    tell_all(playhead_.contents().verified.differs
                 ? "Stopped: from here on, this server does not compute what was recorded."
                 : "The recording is over. Say /play to watch it again.",
             net);
    status_due_ = 0;
  }
  if (viewers_.tick() >= status_due_) send_status(net);
}

void Playback::take(game::MatchCommand& command, net::NetServer& net) {
  if (auto* join = std::get_if<game::command::Join>(&command)) {
    join->join_info.team = Team::spectator;
  } else if (const auto* choose = std::get_if<game::command::Choose>(&command)) {
    if (choose->team != Team::spectator)
      return net.tell(choose->slot, "This is a recording, so you can only watch.");
  } else if (const auto* say = std::get_if<game::command::Say>(&command)) {
    if (is_control(say->text)) return obey(say->speaker, say->text, net);
  }
  if (!viewers_.apply(command)) net.on_refused(command);
}

void Playback::obey(Slot viewer, std::string_view line, net::NetServer& net) {
  const Result<Control> control = parse_control(line);
  if (!control) return net.tell(viewer, control.error().message);
  const std::string done = apply(*control);
  status_due_ = 0;
  const Seconds now = static_cast<Seconds>(viewers_.tick()) / playhead_.tick_rate();
  if (announcements_.allow(now, announcement_rate)) {
    tell_all(fmt::format("{} {}.", viewers_.player(viewer)->standing.name, done), net);
  }
}

std::string Playback::apply(const Control& control) {
  const auto place = [&] { return minutes_and_seconds(playhead_.seconds()); };
  return std::visit(
      Overloaded{[&](Pause) {
                   playhead_.pause();
                   return "paused at " + place();
                 },
                 [&](Play) {
                   playhead_.play();
                   return "played from " + place();
                 },
                 [&](SetSpeed set) {
                   playhead_.set_speed(set.speed);
                   return fmt::format("set the speed to {:g}", set.speed);
                 },
                 [&](Seek seek) {
                   playhead_.seek(seek.seconds + (seek.relative ? playhead_.seconds() : 0));
                   return "went to " + place();
                 }},
      control);
}

void Playback::greet(Slot viewer, net::NetServer& net) const {
  net.tell(viewer, fmt::format("This is a recording, {} long. {}",
                               minutes_and_seconds(playhead_.length()), controls_help));
  const Seconds idle =
      static_cast<Seconds>(playhead_.contents().idle_ticks) / playhead_.tick_rate();
  if (idle - playhead_.seconds() >= notable_idle_time) {
    net.tell(viewer, fmt::format("Nobody plays until {}.", minutes_and_seconds(idle)));
  }
}

void Playback::tell_all(std::string_view text, net::NetServer& net) const {
  for (const game::Player& viewer : viewers_.players()) net.tell(viewer.slot(), text);
}

void Playback::send_status(net::NetServer& net) {
  status_due_ = viewers_.tick() + viewers_.settings().sim.ticks(status_period_ms);
  const std::string json = nlohmann::ordered_json{
      {"seconds", to_the_millisecond(playhead_.seconds())},
      {"length", to_the_millisecond(playhead_.length())},
      {"speed", playhead_.speed()},
      {"paused",
       playhead_.paused()}}.dump();
  const protocol::GameMessage message{status_message_kind, Bytes(json.begin(), json.end())};
  for (const game::Player& viewer : viewers_.players()) net.send(viewer.slot(), message);
}

}  // namespace tallyho::playback
