// Which textures and surface flags make a brush solid, and which are drawn.
#pragma once

#include <cstdint>
#include <string_view>

namespace tallyho::level {

/// What a surface makes of its brush. Where the faces of a brush differ, the greatest wins.
enum class Material : std::uint8_t { solid, passable, lava };

/// By the conventions of Quake, Half-Life, Quake II and Quake III. Ignores letter case.
Material material_of_texture(std::string_view name);

/// False for sky, clip, caulk and the like, by the same conventions.
bool is_drawn_texture(std::string_view name);

/// By the contents flags that Quake II and Quake III write after a face's texture.
Material material_of_contents(std::int64_t flags);

}  // namespace tallyho::level
