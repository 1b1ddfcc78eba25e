// Records to and from the bytes of a block, in which each is a size-prefixed FlatBuffer.
#pragma once

#include <memory>

#include "server/record/records.hpp"

namespace tallyho::record {

/// Encodes one record after another, reusing its memory.
class RecordEncoder {
 public:
  RecordEncoder();
  ~RecordEncoder();

  void append(Bytes& block, const Record& record);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Takes the first record off a block, which must be 8-aligned. The record's bytes, if it has any,
/// point into the block. Throws InputError with the cause.
Record take_record(ByteView& block, std::uint32_t version);

}  // namespace tallyho::record
