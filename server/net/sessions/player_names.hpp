// Makes the name that a client asks for into one that people can see and tell apart.
#pragma once

#include <functional>
#include <string>

#include "shared/sim/match/match_info.hpp"

namespace tallyho::net {

/// The same for names that differ only in letter case, width, accents, spacing or what is
/// invisible.
std::string comparable_name(std::string_view name);

/// `wanted` in Unicode's NFC, with nothing invisible and single spaces. One that is blank, or that
/// could pass for a slot, an account, an address or the server, gets "player " before it. One whose
/// `comparable_name` is taken gets a number after it: "ada (2)".
std::string distinct_name(std::string_view wanted, Slot slot,
                          const std::function<bool(const std::string&)>& is_taken);

}  // namespace tallyho::net
