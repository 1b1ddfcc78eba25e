#pragma once

#include "shared/util/bytes.hpp"

namespace tallyho::client {

/// Whether a datagram holds only what a server of ours sends. ENet's limit on waiting data counts
/// payload alone, so it would keep any number of empty sequenced packets, and 128 KiB of
/// bookkeeping for each packet that claims a million fragments.
bool is_safe_for_enet(ByteView datagram);

}  // namespace tallyho::client
