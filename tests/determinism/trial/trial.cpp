#include "tests/determinism/trial/trial.hpp"

#include <iomanip>
#include <sstream>

#include "server/record/encoder.hpp"
#include "shared/sim/math/random.hpp"
#include "shared/sim/movement/step.hpp"

namespace tallyho::test {
namespace {

/// 64-bit FNV-1a.
struct Digest {
  std::uint64_t value = 0xCBF29CE484222325;

  void add(ByteView bytes) {
    for (const std::uint8_t byte : bytes) value = (value ^ byte) * 0x100000001B3;
  }

  std::string line(const std::string& name) const {
    std::ostringstream text;
    text << name << ' ' << std::hex << std::setfill('0') << std::setw(16) << value << '\n';
    return text.str();
  }
};

/// Runs that start from one kind of place.
struct Leg {
  std::string name;
  std::vector<level::Marker> starts;
  int runs = 32;
  int run_seconds = 10;
};

level::Marker floor_of(const Box& box, Angle yaw = 0) {
  return {horizontal(box.centre()) + up * (box.min.z + skin), yaw};
}

std::vector<Leg> legs_of(const Course& course, int version) {
  Leg spawns{"spawns", {course.spawns.begin(), course.spawns.end()}};
  Leg vaults{"vaults"};
  for (const Vault& vault : course.geometry.vaults) {
    const Vec3 way = vault.zones.front().bounds.centre() - vault.trigger.centre();
    vaults.starts.push_back(floor_of(vault.trigger, yaw_of(way)));
  }
  Leg pads{"pads"};
  for (const Pad& pad : course.geometry.pads) pads.starts.push_back(floor_of(pad.volume.bounds));
  Leg teleporters{"teleporters"};
  for (const Teleporter& gate : course.geometry.teleporters) {
    teleporters.starts.push_back(floor_of(gate.volume.bounds));
  }
  std::vector<Leg> legs{spawns, vaults, pads, teleporters};
  if (version == 1) return legs;
  for (const auto& [name, start] : course.obstacles) legs.push_back({name, {{start}}, 24, 3});
  return legs;
}

/// A player who mostly runs, keeps turning, and presses anything; and whom anything may befall.
bool has_added_rows(const SimSettings& settings) {
  return settings.abilities.size() > count_of<Ability>;
}

class Wanderer {
 public:
  Wanderer(const level::Marker& start, std::uint64_t seed, const SimSettings& settings,
           const World& world)
      : settings_(settings),
        solids_(world),
        movers_(world, settings.tick_rate),
        random_(seed),
        state_{.position = start.position + up * 8,
               .player_class = static_cast<PlayerClass>(random_.below(2)),
               .first_aid_level = random_.below(std::uint8_t{5})},
        input_{.yaw = start.yaw} {}

  const PlayerState& tick(int number, Coverage& coverage) {
    // It first drops to the floor and jumps where it stands, which at a vault is a vault.
    const int settled = settings_.tick_rate / 4;
    if (number == settled) input_.buttons = bit_of(Button::jump);
    if (number > settled) {
      change_input();
      suffer_fate(coverage);
    }
    const StepResult result =
        step_among_movers(state_, input_, settings_, solids_, movers_, number + 1);
    ++coverage.ticks;
    for (const Ability ability : settings_.abilities.ids()) {
      coverage.abilities[index_of(ability)] += result.fired.contains(ability) ? 1 : 0;
    }
    ++coverage.ducks[index_of(result.state.duck)];
    ++coverage.lives[index_of(result.state.life)];
    coverage.pad_launches += state_.push_ticks == 0 && result.state.push_ticks > 0 ? 1 : 0;
    coverage.teleports += result.teleported ? 1 : 0;
    ++coverage.media[index_of(result.state.medium)];
    coverage.blocks += result.blocked.all().empty() ? 0 : 1;
    if (const MoverId mover = result.state.ground_mover; mover != no_mover) {
      const Geometry& geometry = solids_.geometry();
      ++coverage.rides[index_of(geometry.actuators[geometry.movers[mover].actuator].kind)];
    }
    return state_ = result.state;
  }

  void count_activations(Coverage& coverage) const {
    for (std::size_t id = 0; id < movers_.states().size(); ++id) {
      coverage.activations[index_of(solids_.geometry().actuators[id].kind)] +=
          movers_.states()[id].active ? 1 : 0;
    }
  }

 private:
  bool once_in(int milliseconds) { return random_.below(settings_.ticks(milliseconds)) == 0; }
  std::int8_t any_axis() { return static_cast<std::int8_t>(random_.next()); }

  void change_input() {
    input_.yaw = wrap_angle(input_.yaw + turn_);
    if (once_in(500)) turn_ = (random_.below(65536) - 32768) / settings_.tick_rate;
    if (once_in(500)) input_.pitch = wrap_angle(random_.below(36000) - 18000);
    if (once_in(500)) input_.forward = random_.below(4) > 0 ? full_axis : any_axis();
    if (once_in(500)) input_.right = random_.below(2) > 0 ? std::int8_t{0} : any_axis();
    const Button last = has_added_rows(settings_) ? Button::action_4 : Button::use;
    for (std::size_t i = 0; i <= index_of(last); ++i) {
      const auto button = static_cast<Button>(i);
      const int rest_ms = button == Button::jump ? 400 : button == Button::fly ? 4000 : 1000;
      if (once_in(input_.holds(button) ? 250 : rest_ms)) input_.buttons ^= bit_of(button);
    }
  }

  void suffer_fate(Coverage& coverage) {
    if (state_.life != Life::alive) {
      if (once_in(1000)) state_.life = Life::alive;
    } else if (once_in(10000)) {
      const Angle yaw = wrap_angle(random_.below(65536));
      knock_back(state_, direction_of(yaw, input_.pitch) * random_.between(0, 1500), settings_);
      ++coverage.blasts;
    } else if (once_in(30000)) {
      knock_down(state_);
    } else if (once_in(60000)) {
      state_ = {.position = state_.position, .life = Life::spectating};
    }
  }

  const SimSettings& settings_;
  BrushCache solids_;
  Movers movers_;
  Random random_;
  PlayerState state_;
  Input input_;
  int turn_ = 0;
};

Digest run_leg(const Leg& leg, const SimSettings& settings, const World& world, Random& seeds,
               Coverage& coverage) {
  Digest digest;
  record::Encoder add([&digest](ByteView piece) { digest.add(piece); });
  for (int run = 0; run < leg.runs; ++run) {
    Wanderer wanderer(leg.starts.at(run % leg.starts.size()), seeds.next(), settings, world);
    for (int tick = 0; tick < leg.run_seconds * settings.tick_rate; ++tick) {
      const PlayerState& state = wanderer.tick(tick, coverage);
      add(state);
      if (settings.version > 1) record::add_later_fields(add, state);
    }
    wanderer.count_activations(coverage);
  }
  return digest;
}

}  // namespace

SimSettings settings_with_tables() {
  SimSettings settings;
  SettingTable table;
  describe(table, settings);
  const std::vector<std::pair<std::string, std::string>> values{
      {"abilities.dash.push", "700"},
      {"abilities.dash.lift", "90"},
      {"abilities.dash.duration_ms", "200"},
      {"abilities.sprint.button", "action_2"},
      {"abilities.sprint.speed_factor", "1.37"},
      {"abilities.sprint.duration_ms", "3000"},
      {"abilities.sprint.while_held", "true"},
      {"classes.soldier.abilities", "all"},
      {"classes.soldier.weapons", "shotgun,rocket_launcher,rifle"},
      {"classes.medic.speed_factor", "0.83"},
      {"skills.first_aid.speed_factors", "1.03,1.07,1.11"},
      {"skills.first_aid.cooldown_factors", "0.9,0.7"},
      {"skills.first_aid.reload_factors", "0.6,0.3"}};
  if (!table.set_known(values)) std::abort();
  return settings;
}

TrialResult run_trial(const Course& course, SimSettings settings,
                      const std::vector<int>& tick_rates) {
  const World world(course.geometry);
  TrialResult result;
  Random seeds(1);
  for (const int tick_rate : tick_rates) {
    settings.tick_rate = tick_rate;
    for (const Leg& leg : legs_of(course, settings.version)) {
      result.report += run_leg(leg, settings, world, seeds, result.coverage)
                           .line(leg.name + "_at_" + std::to_string(tick_rate));
    }
  }
  return result;
}

std::string report_on_every_version(const Course& course) {
  Digest of_course;
  of_course.add(encode_course(course));
  std::string report = of_course.line("course");
  for (int version = oldest_simulation_version; version <= simulation_version; ++version) {
    SimSettings settings;
    settings.version = version;
    report += "simulation_version " + std::to_string(version) + "\n";
    report += run_trial(course, settings).report;
  }
  return report + "tables\n" +
         run_trial(course, settings_with_tables(), {SimSettings().tick_rate}).report;
}

}  // namespace tallyho::test
