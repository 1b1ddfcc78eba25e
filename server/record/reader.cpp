#include "server/record/reader.hpp"

#include <fmt/core.h>

#include "server/record/format/blocks.hpp"
#include "server/record/format/record_codec.hpp"

namespace tallyho::record {

Reader::Reader(ByteView file) : blocks_(file), version_(take_file_header(blocks_)) {
  require(read_record(), "it was cut off before its first whole block");
  require(std::holds_alternative<Start>(record_), "its first record is missing");
  start_ = std::get<Start>(record_);
  require(start_.tick_rate >= min_tick_rate && start_.tick_rate <= max_tick_rate,
          "its tick rate is out of range");
  anchor_ = {start_.tick, start_.utc};
  now_ = {.tick = start_.tick, .utc = start_.utc};
}

const Record* Reader::next() {
  try {
    if (ended()) {
      require(records_.empty() && blocks_.empty(), "there is more after its end");
      return nullptr;
    }
    if (!read_record()) return nullptr;
    keep_time();
    return &record_;
  } catch (const InputError& error) {
    throw InputError(fmt::format("after tick {}: {}", now_.tick, error.what()));
  }
}

bool Reader::read_record() {
  if (records_.empty()) {
    if (!unpack_block(blocks_, block_)) return false;
    records_ = block_;
  }
  record_ = take_record(records_, version_);
  return true;
}

void Reader::keep_time() {
  if (const auto* anchor = std::get_if<Anchor>(&record_)) {
    require(anchor->tick == now_.tick, "a block is missing or out of order");
    anchor_ = *anchor;
  } else if (std::holds_alternative<TickRecord>(record_)) {
    ++now_.tick;
  }
  now_.offset_ms = (now_.tick - start_.tick) * 1000 / start_.tick_rate;
  now_.utc = utc_at(now_.tick, anchor_, start_.tick_rate);
  require(now_.offset_ms <= max_match_seconds * 1000, "the match is too long");
}

}  // namespace tallyho::record
