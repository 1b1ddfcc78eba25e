// Counts heap allocations.
#pragma once

#include <functional>

namespace tallyho::game {

/// How often `action` allocates, through `new` or inside Bullet.
int allocations_in(const std::function<void()>& action);

}  // namespace tallyho::game
