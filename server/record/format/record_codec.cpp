#include "server/record/format/record_codec.hpp"

#include "server/record/format/stored_values.hpp"
#include "server/record/format/version_1.hpp"

namespace tallyho::record {
namespace {

constexpr std::size_t record_alignment = 8;

auto write_script(Builder& out, const game::Script& script) {
  const auto name = write_text(out, script.name);
  const ByteView source = as_bytes(script.source);
  return stored::CreateScript(out, name, out.CreateVector(source.data(), source.size()));
}

game::Script read_script(const stored::Script& from) {
  const ByteView source = bytes_from(from.source());
  require(source.size() <= game::max_script_bytes, "a script is too long");
  return {text_from(from.name()), std::string(as_text(source))};
}

auto write(Builder& out, const Start& start) {
  const game::Ruleset& ruleset = start.ruleset;
  const auto build = write_text(out, start.build);
  const auto map = write_text(out, start.map);
  const auto settings = write_pairs(out, start.settings);
  const auto mode = ruleset.mode ? write_script(out, *ruleset.mode) : 0;
  const auto plugins = protocol::write_tables(
      out, ruleset.plugins, [&](const game::Script& one) { return write_script(out, one); });
  const auto options = write_pairs(out, ruleset.options);
  const auto maps = protocol::write_tables(
      out, ruleset.maps, [&](const std::string& one) { return write_text(out, one); });
  return stored::CreateStart(out, build, map, start.tick_rate, start.tick, start.utc, start.seed,
                             settings, static_cast<std::uint16_t>(start.simulation_version), mode,
                             plugins, options, maps);
}

game::Ruleset read_ruleset(const stored::Start& from) {
  const SettingList options = list_from(from.options(), game::max_script_options, pair_from);
  return {from.mode() != nullptr ? std::optional(read_script(*from.mode())) : std::nullopt,
          list_from(from.plugins(), game::max_plugins, read_script),
          {options.begin(), options.end()},
          list_from(from.maps(), max_settings,
                    [](const flatbuffers::String& map) { return text_from(&map); })};
}

Start read(const stored::Start& from) {
  return {text_from(from.build()),
          text_from(from.map()),
          from.tick_rate(),
          checked_time(from.tick()),
          checked_time(from.utc()),
          from.seed(),
          list_from(from.settings(), max_settings, pair_from),
          from.simulation_version(),
          read_ruleset(from)};
}

auto write(Builder& out, const Anchor& anchor) {
  return stored::CreateAnchor(out, anchor.tick, anchor.utc);
}

Anchor read(const stored::Anchor& from) {
  return {checked_time(from.tick()), checked_time(from.utc())};
}

auto write(Builder& out, const TickRecord& step) {
  const auto convert = [](const game::UserCommand& command) {
    const auto& [slot, input, rewind, filler, aim, age, has_earlier_settings] = command;
    const auto [aim_yaw, aim_pitch] = aim.value_or(Aim{});
    return stored::UserCommand(rewind, slot, input.yaw, input.pitch, input.buttons, aim_yaw,
                               aim_pitch, input.forward, input.right, filler, aim.has_value());
  };
  flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>> ages;
  if (std::ranges::any_of(step.commands, &game::UserCommand::age)) {
    std::uint8_t* next = nullptr;
    ages = out.CreateUninitializedVector(step.commands.size(), &next);
    std::ranges::transform(step.commands, next, &game::UserCommand::age);
  }
  std::vector<std::uint32_t> indices;
  for (std::uint32_t i = 0; i < step.commands.size(); ++i) {
    if (step.commands[i].has_earlier_settings) indices.push_back(i);
  }
  const auto earlier = indices.empty() ? 0 : out.CreateVector(indices);
  return stored::CreateStep(out,
                            protocol::write_each<stored::UserCommand>(out, step.commands, convert),
                            step.hash, ages, earlier);
}

TickRecord read(const stored::Step& from) {
  const auto command = [](const stored::UserCommand& one) {
    return game::UserCommand{
        one.slot(),
        {one.forward(), one.right(), one.yaw(), one.pitch(), one.buttons()},
        one.rewind(),
        one.filler(),
        one.aimed() ? std::optional(Aim{one.aim_yaw(), one.aim_pitch()}) : std::nullopt};
  };
  TickRecord step{list_from(from.commands(), max_list_items, command), from.hash()};
  if (const auto* ages = from.ages()) {
    require(ages->size() == step.commands.size(), "a record is damaged");
    for (std::uint32_t i = 0; i < ages->size(); ++i) step.commands[i].age = ages->Get(i);
  }
  if (const auto* earlier = from.earlier_settings()) {
    for (const std::uint32_t index : *earlier) {
      require(index < step.commands.size(), "a record is damaged");
      step.commands[index].has_earlier_settings = true;
    }
  }
  return step;
}

auto write(Builder& out, const Arrival& arrival) {
  const auto name = write_text(out, arrival.name);
  return stored::CreateArrival(out, arrival.slot, name, write_text(out, arrival.account),
                               to_wire(arrival.team), to_wire(arrival.player_class),
                               arrival.first_aid_xp, arrival.bot);
}

Arrival read(const stored::Arrival& from) {
  return {from.slot(),
          text_from(from.name()),
          text_from(from.account()),
          enum_from<Team>(from.team()),
          class_from(from.player_class()),
          from.first_aid_xp(),
          from.bot()};
}

auto write(Builder& out, const View& view) {
  const wire::Vec3 position = to_wire(view.position);
  const wire::Vec3 velocity = to_wire(view.velocity);
  return stored::CreateView(out, view.slot, to_wire(view.team), to_wire(view.player_class),
                            static_cast<wire::Life>(view.life), view.health, view.round_trip_ms,
                            view.score, &position, &velocity);
}

View read(const stored::View& from) {
  return {from.slot(),
          enum_from<Team>(from.team()),
          class_from(from.player_class()),
          enum_from<Life>(from.life()),
          from.health(),
          from.round_trip_ms(),
          from.score(),
          vector_from(from.position()),
          vector_from(from.velocity())};
}

auto write(Builder& out, const game::ShotReport& shot) {
  const auto target = shot.nearest.value_or(game::ShotReport::Target{});
  const wire::Vec3 eye = to_wire(shot.eye);
  const wire::Vec3 impact = to_wire(shot.impact);
  const wire::Box box = to_wire(target.box);
  return stored::CreateShot(out, shot.slot, &eye, shot.aim.yaw, shot.aim.pitch, shot.rewind,
                            &impact, shot.nearest ? &box : nullptr, target.id, target.missed_by,
                            target.hit);
}

game::ShotReport read(const stored::Shot& from) {
  game::ShotReport shot{from.slot(),
                        vector_from(from.eye()),
                        {from.yaw(), from.pitch()},
                        from.rewind(),
                        vector_from(from.impact())};
  if (from.box() != nullptr)
    shot.nearest = {from.target(), box_from(from.box()), checked_number(from.missed_by()),
                    from.hit()};
  return shot;
}

auto write(Builder& out, Departure departure) {
  return stored::CreateDeparture(out, departure.slot);
}

auto write(Builder& out, Overruled overruled) {
  return stored::CreateOverruled(out, overruled.slot,
                                 static_cast<wire::Intervention>(overruled.cause));
}

auto write(Builder& out, const Note& note) {
  return stored::CreateNote(out, write_text(out, note.text));
}

auto write(Builder& out, End /*end*/) { return stored::CreateEnd(out); }

auto write(Builder& out, LevelBytes level) {
  return stored::CreateLevelBytes(out, protocol::write_vector(out, level.bytes));
}

auto write(Builder& out, CommandBytes command) {
  return stored::CreateCommandBytes(out, protocol::write_vector(out, command.bytes));
}

Record read(const stored::Record& from) {
  if (const auto* step = from.body_as_Step()) return read(*step);
  if (const auto* view = from.body_as_View()) return read(*view);
  if (const auto* shot = from.body_as_Shot()) return read(*shot);
  if (const auto* start = from.body_as_Start()) return read(*start);
  if (const auto* anchor = from.body_as_Anchor()) return read(*anchor);
  if (const auto* arrival = from.body_as_Arrival()) return read(*arrival);
  if (const auto* departure = from.body_as_Departure()) return Departure{departure->slot()};
  if (const auto* overruled = from.body_as_Overruled())
    return Overruled{overruled->slot(), enum_from<Intervention>(overruled->cause())};
  if (const auto* note = from.body_as_Note()) return Note{text_from(note->text())};
  if (const auto* level = from.body_as_LevelBytes()) return LevelBytes{bytes_from(level->bytes())};
  if (const auto* command = from.body_as_CommandBytes())
    return CommandBytes{bytes_from(command->bytes())};
  require(from.body_as_End() != nullptr, "a record is of no known kind");
  return End{};
}

template <typename Body>
auto as_record(Builder& out, flatbuffers::Offset<Body> body) {
  return stored::CreateRecord(out, stored::RecordBodyTraits<Body>::enum_value, body.Union());
}

}  // namespace

struct RecordEncoder::Parts {
  Builder out;
};

RecordEncoder::RecordEncoder() : parts_(std::make_unique<Parts>()) {}

RecordEncoder::~RecordEncoder() = default;

void RecordEncoder::append(Bytes& block, const Record& record) {
  Builder& out = parts_->out;
  out.Clear();
  // This pads its length too, which keeps the next one aligned.
  out.Align(record_alignment);
  out.FinishSizePrefixed(
      std::visit([&](const auto& kind) { return as_record(out, write(out, kind)); }, record));
  block.insert(block.end(), out.GetBufferPointer(), out.GetBufferPointer() + out.GetSize());
}

Record take_record(ByteView& block, std::uint32_t version) {
  if (version == 1) return version_1::take_record(block);
  require(block.size() >= record_alignment, "a record stops short");
  const std::size_t size =
      sizeof(flatbuffers::uoffset_t) + flatbuffers::GetPrefixedSize(block.data());
  require(size <= block.size() && size % record_alignment == 0, "a record stops short");
  const ByteView bytes = std::exchange(block, block.subspan(size)).first(size);
  require(
      flatbuffers::Verifier(bytes.data(), size).VerifySizePrefixedBuffer<stored::Record>(nullptr),
      "a record is damaged");
  return read(*flatbuffers::GetSizePrefixedRoot<stored::Record>(bytes.data()));
}

}  // namespace tallyho::record
