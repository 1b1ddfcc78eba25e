#include <set>

#include <gtest/gtest.h>

#include "shared/sim/math/random.hpp"
#include "tests/protocol/samples.hpp"

namespace tallyho::protocol {
namespace {

/// Small numbers are as likely as large ones.
std::int32_t any_size(Random& random, int most_bits) {
  const auto size = static_cast<std::int32_t>(random.below(1U << random.below(most_bits + 1)));
  return random.chance(0.5F) ? size : -size;
}

TEST(BitStream, CodesAreAsTheSchemaDefinesThem) {
  BitWriter out;
  out.number(0, 0);          // 1
  out.number(5, 1);          // 7 is 111: 0, 1, then 11
  out.signed_number(-1, 0);  // 2 is 10: 0, 1, then 0
  out.bits(0x2D, 6);
  EXPECT_EQ(Bytes(out.bytes().begin(), out.bytes().end()), (Bytes{0b01011101, 0x2D}));
}

TEST(BitStream, AnyNumbersComeBackAndTheEndIsNoticed) {
  Random random(1);
  std::vector<std::pair<std::int32_t, int>> numbers(200);
  BitWriter out;
  for (auto& [value, order] : numbers)
    out.signed_number(value = any_size(random, max_number_bits - 1), order = random.below(14));
  BitReader in(out.bytes());
  for (const auto& [value, order] : numbers) ASSERT_EQ(in.signed_number(order), value);
  EXPECT_TRUE(in.passed());
  in.bits(8);
  EXPECT_FALSE(in.passed());
}

Trajectory any_trajectory(Random& random) {
  const auto vector = [&](int bits) {
    return Vec3{static_cast<float>(any_size(random, bits)),
                static_cast<float>(any_size(random, bits)),
                static_cast<float>(any_size(random, bits))} /
           8;
  };
  const Pose pose{vector(24), wrap_angle(any_size(random, 16)), wrap_angle(any_size(random, 16)),
                  random.chance(0.5F)};
  return rounded(trajectory_of(pose, vector(19), static_cast<float>(any_size(random, 24)),
                               random.chance(0.5F)),
                 random.below<Precision>(coarsest_precision + 1));
}

TEST(PackedEntities, AnyTrajectoryComesBackToTheBitFromAnyBaseline) {
  Random random(1);
  for (int i = 0; i < 5000; ++i) {
    const Kinematics kinematics{1 + random.below(max_tick_rate), random.between(0, 10000)};
    const Trajectory baseline = any_trajectory(random);
    const Trajectory trajectory = any_trajectory(random);
    const int baseline_age = std::abs(any_size(random, 16));
    const Status status{EntityKind{255}, 1, 2, Team{255}, 3, 255, 0xFFFE, Weapon{255}};
    TrajectoryUpdate update = baseline_age > 0
                                  ? update_from(baseline, baseline_age, trajectory, kinematics)
                                  : whole_update(trajectory, status);
    update.id = random.below(entity_id_limit);
    update.age = std::abs(any_size(random, 16));
    update.status = status;

    Snapshot sent;
    sent.has_own = false;
    sent.trajectories = {update};
    const Bytes bytes = encode_packed(sent);
    ASSERT_LE(bytes.size(), 32 + EntityListWriter::largest_item_bytes);
    Snapshot received;
    ASSERT_TRUE(decode_packed_snapshot(bytes, {}, received));
    const TrajectoryUpdate& read = received.trajectories.at(0);
    ASSERT_EQ(std::tie(read.id, read.age, read.status),
              std::tie(update.id, update.age, update.status));
    ASSERT_EQ(resolve_trajectory(read, baseline_age > 0 ? &baseline : nullptr, kinematics),
              trajectory)
        << i;
  }
}

TEST(PackedSnapshot, CountersAreWidenedAcrossTheirWrap) {
  Snapshot sent{{.tick = 0x30002, .input = 0xFFFFFFFE, .has_own = false}};
  Snapshot received;
  ASSERT_TRUE(decode_packed_snapshot(encode_packed(sent), {0x2FFF0, 3}, received));
  EXPECT_EQ(received.tick, sent.tick);
  EXPECT_EQ(received.input, sent.input);
  EXPECT_FALSE(received.has_own);
  EXPECT_EQ(received.input_lead, std::nullopt);
  sent.input_lead = -500;
  ASSERT_TRUE(decode_packed_snapshot(encode_packed(sent), {}, received));
  EXPECT_EQ(received.input_lead, -500);
}

TEST(PackedSnapshot, OneThatIsCutShortIsMalformed) {
  const Bytes bytes = encode_packed(sample_packed_snapshot());
  Snapshot received;
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_FALSE(decode_packed_snapshot(ByteView(bytes).first(size), {}, received)) << size;
}

TimedInput changed(TimedInput timed, Random& random) {
  Input& input = timed.input;
  input.yaw = wrap_angle(input.yaw + (random.chance(0.5F) ? 7 : any_size(random, 16)));
  if (random.chance(0.2F)) input.pitch = wrap_angle(any_size(random, 16));
  if (random.chance(0.2F)) input.forward = static_cast<std::int8_t>(any_size(random, 8));
  if (random.chance(0.2F)) input.right = static_cast<std::int8_t>(any_size(random, 8));
  if (random.chance(0.3F)) input.buttons = static_cast<Buttons>(any_size(random, 16));
  timed.view_tick = static_cast<std::uint16_t>(timed.view_tick +
                                               (random.chance(0.7F) ? 1 : any_size(random, 16)));
  if (random.chance(0.3F)) timed.view_fraction = static_cast<std::uint8_t>(random.next());
  timed.aim.reset();
  if (random.chance(0.1F))
    timed.aim = {wrap_angle(any_size(random, 16)), wrap_angle(any_size(random, 16))};
  if (timed.hash || random.chance(0.1F)) timed.hash = static_cast<StateHash>(random.next());
  return timed;
}

/// All that must survive.
auto essence_of(const TimedInput& timed) {
  const TimedInput timing = timed.input.buttons != 0 ? timed : TimedInput{};
  return std::tuple(timed.input, timed.hash, timing.view_tick, timing.view_fraction, timing.aim);
}

TEST(PackedInputs, AnyInputsComeBack) {
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    InputPacket sent{static_cast<Epoch>(i),
                     static_cast<InputNumber>(random.next()),
                     {changed({}, random)},
                     {static_cast<std::uint16_t>(random.next()),
                      ~static_cast<std::uint32_t>(any_size(random, 30))}};
    for (auto more = random.below(max_inputs_per_packet); more > 0; --more)
      sent.inputs.push_back(changed(sent.inputs.back(), random));
    InputPacket received;
    ASSERT_TRUE(
        decode_packed_inputs(encode_packed(sent), sent.first + any_size(random, 14), received));
    ASSERT_EQ(std::tie(received.epoch, received.first, received.acks.newest, received.acks.earlier),
              std::tie(sent.epoch, sent.first, sent.acks.newest, sent.acks.earlier));
    ASSERT_TRUE(std::ranges::equal(received.inputs, sent.inputs, {}, essence_of, essence_of)) << i;
  }
}

TEST(PackedInputs, ARepeatTakesOneBit) {
  InputPacket packet{.inputs = {{{.forward = full_axis, .yaw = 1234}}}};
  const std::size_t one = encode_packed(packet).size();
  packet.inputs.resize(max_inputs_per_packet, packet.inputs[0]);
  EXPECT_LE(encode_packed(packet).size(), one + 5);
}

TEST(StateHash, AnyBitOfAnyFieldChangesIt) {
  const PlayerState sound = sample_snapshot().own;
  std::set<StateHash> hashes{hash_of(sound)};
  std::size_t states = 1;
  for (std::size_t byte = 0; byte < sizeof sound; ++byte) {
    PlayerState state = sound;
    // The lowest bit, as a bool has no other.
    reinterpret_cast<std::uint8_t*>(&state)[byte] ^= 1U;
    states += first_difference(state, sound) ? 1 : 0;
    hashes.insert(hash_of(state));
    ASSERT_EQ(hashes.size(), states) << byte;
  }
  EXPECT_GT(states, 300);
}

}  // namespace
}  // namespace tallyho::protocol
