#include "protocol/codec/packed_entities.hpp"

namespace tallyho::protocol {
namespace {

// The orders of the Exp-Golomb codes: about the bits of a usual value.
using Orders = std::array<int, std::tuple_size_v<Components>>;
constexpr Orders residual_orders{1, 1, 0, 3, 3, 0, 0, 1, 0};
constexpr Orders whole_orders{13, 13, 11, 8, 8, 0, 10, 7, 5};
constexpr int id_order = 2;
constexpr int baseline_age_order = 2;

constexpr std::size_t word_bits = 32;
constexpr int id_bits = 15;
constexpr int precision_bits = 3;
static_assert(entity_id_limit <= 1 << id_bits && coarsest_precision + 1 == 1 << precision_bits);

void write_status(BitWriter& out, const Status& status) {
  out.number(static_cast<std::uint8_t>(status.kind), 0);
  out.bits(status.generation, 8);
  out.bits(status.warps, 8);
  out.number(static_cast<std::uint8_t>(status.team), 1);
  out.bits(status.health, 8);
  out.number(status.state, 0);
  out.number(static_cast<EntityId>(status.link + 1), 0);
  out.number(static_cast<std::uint8_t>(status.weapon), 1);
}

Status read_status(BitReader& in) {
  return {.kind = static_cast<EntityKind>(static_cast<std::uint8_t>(in.number(0))),
          .generation = static_cast<std::uint8_t>(in.bits(8)),
          .warps = static_cast<std::uint8_t>(in.bits(8)),
          .team = static_cast<Team>(static_cast<std::uint8_t>(in.number(1))),
          .health = static_cast<std::uint8_t>(in.bits(8)),
          .state = static_cast<std::uint8_t>(in.number(0)),
          .link = static_cast<EntityId>(in.number(0) - 1),
          .weapon = static_cast<Weapon>(static_cast<std::uint8_t>(in.number(1)))};
}

void write_difference(BitWriter& out, const TrajectoryUpdate& update) {
  out.number(update.baseline_age - 1, baseline_age_order);
  if (out.flag(update.baseline_precision != update.precision))
    out.bits(update.baseline_precision, precision_bits);
#pragma GCC unroll 9
  for (std::size_t i = 0; i < residual_orders.size(); ++i)
    out.signed_number(update.residuals[i], residual_orders[i]);
  if (out.flag(update.flags.has_value())) out.bits(update.flags.value_or(0), Trajectory::flag_bits);
  if (!out.flag(update.status || update.health)) return;
  if (out.flag(update.status.has_value()))
    return write_status(out, update.status.value_or(Status{}));
  out.bits(update.health.value_or(0), 8);
}

void read_difference(BitReader& in, TrajectoryUpdate& update) {
  update.baseline_age = static_cast<int>(in.number(baseline_age_order)) + 1;
  if (update.baseline_age > max_trajectory_age) in.fail();
  update.baseline_precision =
      in.flag() ? static_cast<Precision>(in.bits(precision_bits)) : update.precision;
  for (std::size_t i = 0; i < residual_orders.size(); ++i)
    update.residuals[i] = in.signed_number(residual_orders[i]);
  if (in.flag()) update.flags = in.bits(Trajectory::flag_bits);
  if (!in.flag()) return;
  if (in.flag()) {
    update.status = read_status(in);
  } else {
    update.health = in.bits(8);
  }
}

void write_whole(BitWriter& out, const TrajectoryUpdate& update) {
  assert(update.flags && update.status);
  for (std::size_t i = 0; i < whole_orders.size(); ++i)
    out.signed_number(update.residuals[i], std::max(whole_orders[i] - update.precision, 0));
  out.bits(update.flags.value_or(0), Trajectory::flag_bits);
  write_status(out, update.status.value_or(Status{}));
}

void read_whole(BitReader& in, TrajectoryUpdate& update) {
  for (std::size_t i = 0; i < whole_orders.size(); ++i)
    update.residuals[i] = in.signed_number(std::max(whole_orders[i] - update.precision, 0));
  update.flags = in.bits(Trajectory::flag_bits);
  update.status = read_status(in);
}

/// Nothing at the end of the list.
std::optional<EntityId> read_id(BitReader& in, int last_id) {
  const std::uint32_t gap = in.number(id_order);
  if (gap == 0 && !in.flag()) return std::nullopt;
  const std::uint32_t id = gap == 0 ? in.bits(id_bits) : last_id + gap;
  if (id >= entity_id_limit) in.fail();
  return in.passed() ? std::optional(static_cast<EntityId>(id)) : std::nullopt;
}

}  // namespace

TrajectoryUpdate whole_update(const Trajectory& trajectory, const Status& status) {
  return {.precision = trajectory.precision,
          .residuals = components_of(trajectory, trajectory.precision),
          .flags = trajectory.flags,
          .status = status};
}

TrajectoryUpdate update_from(const Trajectory& baseline, int baseline_age,
                             const Trajectory& trajectory, const Kinematics& kinematics) {
  assert(baseline_age > 0 && baseline_age <= max_trajectory_age);
  const Precision precision = trajectory.precision;
  const Components predicted =
      components_of(predict(baseline, baseline_age, kinematics), precision);
  return {
      .precision = precision,
      .baseline_age = baseline_age,
      .baseline_precision = baseline.precision,
      .residuals = residuals_of(components_of(trajectory, precision), predicted, precision),
      .flags = trajectory.flags != baseline.flags ? std::optional(trajectory.flags) : std::nullopt};
}

Trajectory resolve_trajectory(const TrajectoryUpdate& update, const Trajectory* baseline,
                              const Kinematics& kinematics) {
  assert((baseline != nullptr) == (update.baseline_age > 0));
  const Trajectory predicted =
      baseline != nullptr ? predict(*baseline, update.baseline_age, kinematics) : Trajectory{};
  return from_components(
      add_residuals(components_of(predicted, update.precision), update.residuals), update.precision,
      update.flags.value_or(predicted.flags));
}

std::size_t encode_update(const TrajectoryUpdate& update, std::vector<std::uint32_t>& pool) {
  BitWriter out;
  out.bits(update.precision, precision_bits);
  (out.flag(update.baseline_age > 0) ? write_difference : write_whole)(out, update);
  BitReader in(out.bytes());
  for (std::size_t bits = 0; bits < out.size(); bits += word_bits)
    pool.push_back(in.bits(word_bits));
  return out.size();
}

void EntityListWriter::write_id(EntityId id) {
  assert(id < entity_id_limit);
  out_.number(std::max(id - last_id_, 0), id_order);
  if (id <= last_id_) {
    out_.flag(true);
    out_.bits(id, id_bits);
  }
  last_id_ = id;
}

void EntityListWriter::add(EntityId id, int age, EncodedUpdate update) {
  assert(age >= 0 && age <= max_trajectory_age);
  write_id(id);
  if (!out_.flag(age == 0)) out_.number(age, 0);
  for (; update.bits > word_bits; update.bits -= word_bits) out_.bits(*update.words++, word_bits);
  out_.bits(*update.words, static_cast<int>(update.bits));
}

void EntityListWriter::add_removal(EntityId id) {
  write_id(id);
  out_.flag(false);
  out_.number(0, 0);
}

void EntityListWriter::finish(bool is_complete) {
  out_.number(0, id_order);
  out_.flag(false);
  out_.flag(is_complete);
}

bool read_entity_list(BitReader& in, std::vector<TrajectoryUpdate>& updates,
                      std::vector<EntityId>& removed) {
  constexpr std::size_t max_items = 4096;
  for (auto id = read_id(in, -1); id; id = read_id(in, *id)) {
    if (updates.size() + removed.size() >= max_items) in.fail();
    const bool is_fresh = in.flag();
    const auto age = static_cast<int>(is_fresh ? 0 : in.number(0));
    if (!is_fresh && age == 0) {
      removed.push_back(*id);
      continue;
    }
    TrajectoryUpdate& update = updates.emplace_back(
        TrajectoryUpdate{*id, age, static_cast<Precision>(in.bits(precision_bits))});
    (in.flag() ? read_difference : read_whole)(in, update);
  }
  return in.flag();
}

}  // namespace tallyho::protocol
