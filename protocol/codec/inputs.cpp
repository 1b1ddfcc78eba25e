#include "protocol/codec/inputs.hpp"

#include <state_generated.h>

#include "protocol/codec/wire_types.hpp"

namespace tallyho::protocol {

void encode_inputs(const InputPacket& packet, Bytes& bytes) {
  Builder out(512);
  std::array<wire::Aim, max_inputs_per_packet> aims;
  std::size_t aim_count = 0;
  std::uint8_t index = 0;
  wire::Input* next = nullptr;
  const auto inputs = out.CreateUninitializedVectorOfStructs(packet.inputs.size(), &next);
  for (const auto& [input, view_tick, view_fraction, aim, hash, revision] : packet.inputs) {
    assert(!aim || index < max_inputs_per_packet);
    if (aim) aims[aim_count++] = {aim->yaw, aim->pitch, index};
    ++index;
    *next++ = {input.forward, input.right, input.yaw,     input.pitch,
               input.buttons, view_tick,   view_fraction, 0};
  }
  const auto aim_list = aim_count > 0 ? out.CreateVectorOfStructs(aims.data(), aim_count) : 0;
  const ByteView result =
      finish_in_place(out, wire::CreateInputs(out, packet.epoch, packet.first, inputs,
                                              packet.acks.newest, packet.acks.earlier, aim_list));
  bytes.assign(result.begin(), result.end());
}

bool decode_inputs(ByteView bytes, InputPacket& packet) {
  const auto* from = verified_root<wire::Inputs>(bytes);
  if (from == nullptr) return false;
  packet.epoch = from->epoch();
  packet.first = from->first();
  packet.acks = {from->snapshot(), from->earlier_snapshots()};
  packet.inputs.clear();
  Checker check;
  check.each(from->inputs(), max_inputs_per_packet, [&](const wire::Input* in) {
    packet.inputs.push_back({{in->forward(), in->right(), in->yaw(), in->pitch(), in->buttons()},
                             in->view_tick(),
                             in->view_fraction()});
  });
  check.each(from->aims(), max_inputs_per_packet, [&](const wire::Aim* aim) {
    if (check.require(aim->index() < packet.inputs.size()))
      packet.inputs[aim->index()].aim = {aim->yaw(), aim->pitch()};
  });
  return check.passed() && !packet.inputs.empty();
}

}  // namespace tallyho::protocol
