#include "client-stub/tools/bots/replay.hpp"

namespace tallyho::client {

void Replay::update(Client& client, Seconds now) {
  client.receive(now);
  // A map change voids the inputs that are still unanswered.
  finished_ =
      last_input_ && !client.ended() &&
      (!client.playing() ||
       protocol::inputs_between(*last_input_, client.world().predictor().acknowledged()) >= 0);
  while (client.wants_input()) advance(client);
  client.send();
}

void Replay::advance(Client& client) {
  if (next_ == script_.size()) {
    client.advance(script_.empty() ? Input{} : script_.back().released());
  } else {
    const AbilitySet fired = client.advance(script_[next_++]).fired;
    for (std::size_t ability = 0; ability < uses_.size(); ++ability) {
      if (fired.contains(static_cast<Ability>(ability))) ++uses_[ability];
    }
  }
  if (next_ == script_.size() && !last_input_) last_input_ = client.world().predictor().newest();
}

}  // namespace tallyho::client
