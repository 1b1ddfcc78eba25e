#pragma once

#include "server/level/source.hpp"

namespace tallyho::level {

/// Removes the entities that their author kept out of a multiplayer game: those in a TrenchBroom
/// layer that is not exported, and those flagged "not in deathmatch".
void drop_omitted_entities(Source& source);

}  // namespace tallyho::level
