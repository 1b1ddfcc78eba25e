#include "tests/record/recording_rig.hpp"

#include "server/record/format/blocks.hpp"
#include "server/record/format/record_codec.hpp"
#include "server/record/limits.hpp"
#include "shared/util/io/file.hpp"

namespace tallyho::record {

std::shared_ptr<const game::Arena> yard_arena() {
  level::Level yard{.name = "yard", .file = "yard", .bounds = {{-272, -272, -64}, {272, 272, 512}}};
  yard.geometry.solids = {{{{-272, -272, -64}, {272, 272, 0}}}};
  for (const float at : {-272.0F, 256.0F}) {
    yard.geometry.solids.push_back({{{at, -272, 0}, {at + 16, 272, 512}}});
    yard.geometry.solids.push_back({{{-272, at, 0}, {272, at + 16, 512}}});
  }
  yard.geometry.hurt_volumes = {{Brush{{{192, 192, 0}, {256, 256, 32}}}}};
  yard.spawns = {{{.position = {-100, -100, 1}}}, {{.position = {100, 100, 1}}}};
  return game::prepare_arena(yard, {});
}

void RecordingRig::start(const std::shared_ptr<const game::Arena>& arena) {
  SettingTable table;
  describe(table, settings);
  table.add_secret("auth.password", password, "");
  match.emplace(settings, arena, 77);
  recorder.emplace(
      record, table, *match,
      RecorderCallbacks{
          .clock = [this] { return rig_epoch + lost_ms + match->tick() * 1000 / second; },
          .client_of =
              [this](Slot slot) {
                return Client{accounts_[slot], round_trip_ms};
              },
          .inform = [](std::string_view) {},
          .warn =
              [this](std::string_view line) {
                const std::lock_guard lock(mutex_);
                warnings_.append(line).append("\n");
              }});
}

void RecordingRig::join(Slot slot, const std::string& name) {
  accounts_[slot] = "token:" + name + std::to_string(slot);
  match->join(slot, {name, {}, static_cast<PlayerClass>(slot / 2 % 2), {{10 * slot}}});
  commands[slot] = {.slot = slot};
}

void RecordingRig::leave(Slot slot) {
  match->leave(slot);
  commands.erase(slot);
}

void RecordingRig::run(int ticks) {
  for (int tick = 0; tick < ticks; ++tick) {
    std::vector<game::UserCommand> steps;
    for (auto& [slot, command] : commands) {
      if (random_.chance(0.2F)) {
        command.input = {.forward = full_axis,
                         .right = static_cast<std::int8_t>(random_.below(255) - full_axis),
                         .yaw = wrap_angle(random_.below(65536)),
                         .pitch = from_degrees(random_.between(-10, 30)),
                         .buttons = static_cast<Buttons>(random_.below(128) & random_.below(128))};
        command.aim =
            random_.chance(0.5F) ? std::optional(Aim{command.input.pitch, 0}) : std::nullopt;
        command.rewind = random_.below(8 * game::rewind_steps_per_tick);
      }
      steps.push_back(command);
      if (slot == 0) inputs_of_slot_0.push_back(command.input);
    }
    match->step(steps);
    match->clear_events();
  }
}

std::string RecordingRig::warnings() {
  const std::lock_guard lock(mutex_);
  return warnings_;
}

Bytes short_recording() {
  RecordingRig rig;
  rig.start();
  for (Slot slot = 0; slot < 4; ++slot) rig.join(slot, "player");
  rig.run(3 * second);
  rig.stop();
  return bytes_of_file(rig.record.path);
}

Bytes bytes_of_file(const std::string& path) {
  const std::string bytes = read_file(path, max_file_bytes);
  return {bytes.begin(), bytes.end()};
}

Bytes rewritten(ByteView file, const std::function<void(Record&)>& change) {
  Bytes result = file_header();
  const std::uint32_t version = take_file_header(file);
  for (Bytes before; unpack_block(file, before);) {
    Bytes after;
    for (ByteView rest = before; !rest.empty();) {
      Record record = take_record(rest, version);
      change(record);
      RecordEncoder().append(after, record);
    }
    const Bytes block = pack_block(after);
    result.insert(result.end(), block.begin(), block.end());
  }
  return result;
}

}  // namespace tallyho::record
