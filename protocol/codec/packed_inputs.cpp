// PackedInputs: each input as a difference from a guess, which is that the last change goes on.
#include <packed_generated.h>

#include "protocol/codec/bit_stream.hpp"
#include "protocol/codec/inputs.hpp"
#include "protocol/codec/wire_types.hpp"

namespace tallyho::protocol {
namespace {

constexpr std::uint32_t all_applied = 0xFFFFFFFF;

// The orders of the Exp-Golomb codes.
constexpr int turn_order = 2;
constexpr int moment_order = 3;
constexpr int aim_order = 6;

/// A moment is a view's tick and its fraction, and wraps.
constexpr int moment_bits = 24;

std::int32_t wrap_moment(std::int32_t moment) {
  return moment << (32 - moment_bits) >> (32 - moment_bits);
}

std::int32_t moment_of(const TimedInput& timed) {
  return wrap_moment(timed.view_tick << 8 | timed.view_fraction);
}

/// What both sides expect of the next input in a packet.
class InputGuess {
 public:
  const Input& input() const { return next_; }
  /// Empty until an input has had one.
  const std::optional<std::int32_t>& moment() const { return moment_; }

  void follow(const TimedInput& timed) {
    const Input before = last_.value_or(timed.input);
    last_ = next_ = timed.input;
    next_.yaw = wrap_angle(2 * timed.input.yaw - before.yaw);
    next_.pitch = wrap_angle(2 * timed.input.pitch - before.pitch);
    if (timed.input.buttons != 0) {
      pace_ = wrap_moment(pace_ + moment_of(timed) - moment_.value_or(moment_of(timed)));
      moment_ = moment_of(timed);
    }
    if (moment_) moment_ = wrap_moment(*moment_ + pace_);
  }

 private:
  std::optional<Input> last_;
  Input next_;
  std::optional<std::int32_t> moment_;
  std::int32_t pace_ = 256;
};

void set_moment(TimedInput& timed, std::int32_t moment) {
  timed.view_tick = static_cast<std::uint16_t>(moment >> 8);
  timed.view_fraction = static_cast<std::uint8_t>(moment);
}

void write_controls(BitWriter& out, const Input& input) {
  out.bits(static_cast<std::uint8_t>(input.forward), 8);
  out.bits(static_cast<std::uint8_t>(input.right), 8);
  out.number(input.buttons, 1);
}

void read_controls(BitReader& in, Input& input) {
  input.forward = static_cast<std::int8_t>(in.bits(8));
  input.right = static_cast<std::int8_t>(in.bits(8));
  input.buttons = static_cast<Buttons>(in.number(1));
}

void write_timing(BitWriter& out, const TimedInput& timed, const InputGuess& guess) {
  if (timed.input.buttons == 0) return;
  if (const auto& moment = guess.moment()) {
    out.signed_number(wrap_moment(moment_of(timed) - *moment), moment_order);
  } else {
    out.bits(moment_of(timed), moment_bits);
  }
  out.flag(timed.aim.has_value());
  if (!timed.aim) return;
  out.signed_number(wrap_angle(timed.aim->yaw - timed.input.yaw), aim_order);
  out.signed_number(wrap_angle(timed.aim->pitch - timed.input.pitch), aim_order);
}

void read_timing(BitReader& in, TimedInput& timed, const InputGuess& guess) {
  if (timed.input.buttons == 0) return;
  const auto& moment = guess.moment();
  set_moment(timed, moment ? *moment + in.signed_number(moment_order)
                           : static_cast<std::int32_t>(in.bits(moment_bits)));
  if (!in.flag()) return;
  timed.aim = {wrap_angle(timed.input.yaw + in.signed_number(aim_order)),
               wrap_angle(timed.input.pitch + in.signed_number(aim_order))};
}

void write_later_input(BitWriter& out, const TimedInput& timed, const InputGuess& guess) {
  const Input& input = timed.input;
  const Input& expected = guess.input();
  const bool is_on_time = input.buttons == 0 || (!timed.aim && guess.moment() == moment_of(timed));
  if (!out.flag(input != expected || !is_on_time)) return;
  out.signed_number(wrap_angle(input.yaw - expected.yaw), turn_order);
  out.signed_number(wrap_angle(input.pitch - expected.pitch), turn_order);
  if (out.flag(input.forward != expected.forward || input.right != expected.right ||
               input.buttons != expected.buttons)) {
    write_controls(out, input);
  }
  write_timing(out, timed, guess);
}

TimedInput read_later_input(BitReader& in, const InputGuess& guess) {
  TimedInput timed{guess.input()};
  if (!in.flag()) {
    if (timed.input.buttons != 0) set_moment(timed, guess.moment().value_or(0));
    return timed;
  }
  timed.input.yaw = wrap_angle(timed.input.yaw + in.signed_number(turn_order));
  timed.input.pitch = wrap_angle(timed.input.pitch + in.signed_number(turn_order));
  if (in.flag()) read_controls(in, timed.input);
  read_timing(in, timed, guess);
  return timed;
}

void write_first_input(BitWriter& out, const TimedInput& timed) {
  out.bits(static_cast<std::uint16_t>(timed.input.yaw), 16);
  out.bits(static_cast<std::uint16_t>(timed.input.pitch), 16);
  write_controls(out, timed.input);
  write_timing(out, timed, {});
}

TimedInput read_first_input(BitReader& in) {
  TimedInput timed{{.yaw = wrap_angle(in.bits(16)), .pitch = wrap_angle(in.bits(16))}};
  read_controls(in, timed.input);
  read_timing(in, timed, {});
  return timed;
}

void write_revisions(BitWriter& out, std::span<const TimedInput> inputs) {
  const SettingsRevision first = inputs.front().revision;
  out.number(first, 0);
  if (!out.flag(std::ranges::count(inputs, first, &TimedInput::revision) < std::ssize(inputs)))
    return;
  for (const TimedInput& timed : inputs.subspan(1))
    out.bits(timed.revision, settings_revision_bits);
}

void read_revisions(BitReader& in, std::span<TimedInput> inputs) {
  const auto first = static_cast<SettingsRevision>(in.number(0));
  const bool differ = in.flag();
  inputs.front().revision = first;
  for (TimedInput& timed : inputs.subspan(1))
    timed.revision =
        differ ? static_cast<SettingsRevision>(in.bits(settings_revision_bits)) : first;
}

}  // namespace

void encode_packed_inputs(const InputPacket& packet, Bytes& bytes) {
  const std::span inputs(packet.inputs);
  assert(!inputs.empty() && inputs.size() <= max_inputs_per_packet);
  std::size_t hashed = 0;
  while (hashed < inputs.size() && inputs[inputs.size() - 1 - hashed].hash) ++hashed;

  BitWriter bits;
  bits.bits(packet.epoch, 8);
  bits.bits(packet.first, 16);
  bits.bits(packet.acks.newest, 16);
  if (bits.flag(packet.acks.earlier != all_applied)) bits.bits(packet.acks.earlier, 32);
  bits.number(static_cast<std::uint32_t>(inputs.size() - 1), 1);
  bits.number(static_cast<std::uint32_t>(hashed), 0);
  write_first_input(bits, inputs.front());
  InputGuess guess;
  for (std::size_t i = 1; i < inputs.size(); ++i) {
    guess.follow(inputs[i - 1]);
    write_later_input(bits, inputs[i], guess);
  }
  for (const TimedInput& timed : inputs.last(hashed)) bits.bits(timed.hash.value_or(0), 32);
  write_revisions(bits, inputs);

  Builder out(256);
  const auto root = wire::CreatePackedInputs(out, write_vector(out, bits.bytes()));
  const ByteView result = without_padding(finish_in_place(out, root), bits.bytes().size());
  bytes.assign(result.begin(), result.end());
}

bool decode_packed_inputs(ByteView bytes, InputNumber near, InputPacket& packet) {
  const auto* from = verified_root<wire::PackedInputs>(bytes);
  if (from == nullptr) return false;
  BitReader in(view_of(from->bits()));
  packet.epoch = static_cast<Epoch>(in.bits(8));
  packet.first = widen(static_cast<std::uint16_t>(in.bits(16)), near);
  packet.acks.newest = static_cast<std::uint16_t>(in.bits(16));
  packet.acks.earlier = in.flag() ? in.bits(32) : all_applied;
  const std::size_t count = in.number(1) + 1;
  const std::size_t hashed = in.number(0);
  if (count > max_inputs_per_packet || hashed > count) return false;

  packet.inputs.assign(1, read_first_input(in));
  for (InputGuess guess; packet.inputs.size() < count;) {
    guess.follow(packet.inputs.back());
    packet.inputs.push_back(read_later_input(in, guess));
  }
  for (TimedInput& timed : std::span(packet.inputs).last(hashed)) timed.hash = in.bits(32);
  read_revisions(in, packet.inputs);
  return in.passed();
}

}  // namespace tallyho::protocol
