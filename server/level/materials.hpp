// What textures and surface flags make of a brush, and which are drawn.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "shared/sim/collision/geometry.hpp"

namespace tallyho::level {

/// Glass, grates and unseen walls.
constexpr Contents stops_all_but_sight = stops_movement | stops_shots;

struct Material {
  Contents contents = stops_everything;  ///< 0 for what is not solid
  Medium medium = Medium::air;           ///< or a liquid
  bool is_ladder = false;
  bool is_origin = false;  ///< it only marks its entity's origin

  friend bool operator==(const Material&, const Material&) = default;
};

/// Of a brush whose faces differ. Any face can make it air, a liquid, glass or a ladder, but it is
/// clip only if all are.
Material merged(const Material& a, const Material& b);

/// By the conventions of the Quake family and Half-Life. Ignores letter case.
Material material_of_texture(std::string_view name);

/// False for sky, clip, caulk and the like, by the same conventions.
bool is_drawn_texture(std::string_view name);

/// By the flags that Quake II and Quake III write after a face's texture. Nothing when they leave
/// it to the texture.
std::optional<Material> material_of_face_flags(std::uint32_t contents, std::uint32_t surface);

/// By the flags of a shader in a .bsp, whose compiler has already worked out what it means.
Material material_of_shader(std::uint32_t contents, std::uint32_t surface);

}  // namespace tallyho::level
