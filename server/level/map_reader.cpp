#include <algorithm>

#include "server/level/limits.hpp"
#include "server/level/map_tokens.hpp"
#include "server/level/readers.hpp"
#include "server/level/shapes.hpp"
#include "shared/util/text.hpp"

namespace tallyho::level {
namespace {

/// A brushDef has its texture's alignment before the name; the older dialects have it after.
enum class FaceSyntax { classic, brush_def };

struct Texture {
  std::optional<SurfaceId> surface;
  Material material;
  std::uint32_t contents_flags = 0;
};

constexpr std::uint32_t detail_flag = 0x8000000;
/// Quake III has another use for this bit.
constexpr std::uint32_t quake_2_ladder_flag = 0x20000000;

class MapParser {
 public:
  MapParser(std::string_view text, Source& source)
      : tokens_(text, source.file()), source_(source), clues_{.text = text} {}

  void read_file() {
    while (!tokens_.at_end()) read_entity();
    source_.set_game(game());
    if (source_.dialect().game != Game::quake_2) return;
    for (const auto& [entity, shape] : flagged_as_ladders_)
      entity->shapes[shape].material.is_ladder = true;
  }

 private:
  Game game() {
    std::vector<std::string_view> textures;
    textures.reserve(textures_.size());
    for (const auto& [name, texture] : textures_) textures.push_back(name);
    std::vector<std::string_view> classes;
    for (const SourceEntity& entity : source_.entities()) classes.push_back(entity.class_name());
    clues_.textures = textures;
    clues_.classes = classes;
    if (!classes.empty()) clues_.wads = source_.entities().front().text("wad");
    return guess_game(clues_);
  }

  void read_entity() {
    SourceEntity& entity = source_.add_entity(tokens_.line());
    if (!tokens_.accept('{')) tokens_.fail_expecting("'{' to begin an entity");
    while (!tokens_.accept('}')) {
      if (tokens_.next_is('"')) {
        read_key(entity);
      } else if (tokens_.next_is('{')) {
        read_shape(entity);
      } else {
        tokens_.fail_expecting("a key in quotes, a brush, or '}' to end the entity");
      }
    }
  }

  void read_key(SourceEntity& entity) {
    const int line = tokens_.line();
    const std::string_view key = tokens_.quoted();
    if (tokens_.line() != line) source_.fail(line, "the key " + quote(key) + " has no value");
    source_.set_key(entity, key, tokens_.value());
  }

  void read_shape(SourceEntity& entity) {
    const int line = tokens_.line();
    tokens_.expect('{');
    clues_.has_quake_3_shapes |= !tokens_.next_is('(') && !tokens_.next_is('}');
    if (tokens_.accept("patchDef2") || tokens_.accept("patchDef3")) {
      read_patch(entity, line);
    } else if (tokens_.accept("brushDef")) {
      tokens_.expect('{');
      read_brush(entity, FaceSyntax::brush_def, line);
      tokens_.expect('}');
    } else {
      read_brush(entity, FaceSyntax::classic, line);
    }
    tokens_.expect('}');
  }

  void read_brush(SourceEntity& entity, FaceSyntax syntax, int line) {
    ++source_.counts().brushes;
    sides_.clear();
    std::optional<Material> material;
    std::uint32_t flags = 0;
    while (!tokens_.next_is('}') && sides_.size() <= max_faces_per_brush) {
      if (!tokens_.next_is('(')) tokens_.fail_expecting("a face, or '}' to end the brush");
      const std::optional<HalfSpace> plane = read_plane();
      const Texture texture = read_texture(syntax);
      material = merged(material.value_or(texture.material), texture.material);
      flags |= texture.contents_flags;
      if (plane) sides_.push_back({*plane, texture.surface});
    }
    const std::size_t shape = entity.shapes.size();
    source_.add_brush(entity, sides_, material.value_or(Material{}), line);
    clues_.has_contents_flags |= (flags & ~detail_flag) != 0;
    if ((flags & quake_2_ladder_flag) && shape < entity.shapes.size())
      flagged_as_ladders_.emplace_back(&entity, shape);
  }

  std::optional<HalfSpace> read_plane() {
    const int line = tokens_.line();
    const Vec3d first = read_point(0);
    const Vec3d second = read_point(0);
    const Vec3d third = read_point(0);
    const Vec3d normal = normalized(cross(first - second, third - second));
    if (normal != Vec3d{}) return HalfSpace{normal, dot(normal, second)};
    source_.warn(line, "a face is left out: its three points lie on one line");
    return std::nullopt;
  }

  Texture read_texture(FaceSyntax syntax) {
    if (syntax == FaceSyntax::brush_def) {
      tokens_.expect('(');
      for (int row = 0; row < 2; ++row) skip_group('(', 3, ')');
      tokens_.expect(')');
    }
    Texture texture = texture_named(tokens_.texture());
    if (syntax == FaceSyntax::classic) skip_alignment();
    if (tokens_.next_is('(') || tokens_.next_is('}') || tokens_.at_end()) return texture;

    texture.contents_flags = flags_in(tokens_.number());
    const std::uint32_t surface_flags =
        flags_in(parse_number(tokens_.word("a number")).value_or(0));
    skip_numbers(1);
    const auto flagged = material_of_face_flags(texture.contents_flags, surface_flags);
    if (flagged) {
      texture.material =
          texture.material == Material{} ? *flagged : merged(texture.material, *flagged);
    }
    return texture;
  }

  static std::uint32_t flags_in(double number) {
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(std::fmod(number, 0x1p32)));
  }

  Texture texture_named(std::string_view name) {
    if (const auto known = textures_.find(name); known != textures_.end()) return known->second;
    const Texture texture{source_.surface_of_texture(name), material_of_texture(name)};
    if (textures_.size() < max_surfaces) textures_.emplace(name, texture);
    return texture;
  }

  void skip_alignment() {
    if (tokens_.next_is('[')) {
      for (int axis = 0; axis < 2; ++axis) skip_group('[', 4, ']');
    } else {
      skip_numbers(2);
    }
    skip_numbers(3);
  }

  void read_patch(SourceEntity& entity, int line) {
    ++source_.counts().patches;
    tokens_.expect('{');
    const Texture texture = texture_named(tokens_.texture());
    tokens_.expect('(');
    Patch patch{.surface = texture.surface, .material = texture.material};
    patch.rows = patch_side(source_, tokens_.number(), line);
    patch.columns = patch_side(source_, tokens_.number(), line);
    // A patchDef3 also says how finely it is to be drawn.
    while (!tokens_.accept(')')) skip_numbers(1);

    tokens_.expect('(');
    for (int row = 0; row < patch.rows; ++row) {
      tokens_.expect('(');
      for (int column = 0; column < patch.columns; ++column) patch.points.push_back(read_point(2));
      tokens_.expect(')');
    }
    tokens_.expect(')');
    tokens_.expect('}');
    if (patch.material.contents != 0) add_patch(source_, entity, patch, line);
  }

  Vec3d read_point(int numbers_after) {
    tokens_.expect('(');
    const Vec3d point{tokens_.number(), tokens_.number(), tokens_.number()};
    skip_numbers(numbers_after);
    tokens_.expect(')');
    return point;
  }

  void skip_group(char open, int numbers, char close) {
    tokens_.expect(open);
    skip_numbers(numbers);
    tokens_.expect(close);
  }

  /// They only place the texture, and editors write such things as "-nan" there.
  void skip_numbers(int count) {
    for (int i = 0; i < count; ++i) tokens_.word("a number");
  }

  MapTokens tokens_;
  Source& source_;
  GameClues clues_;
  std::map<std::string_view, Texture> textures_;
  std::vector<SourceSide> sides_;
  std::vector<std::pair<SourceEntity*, std::size_t>> flagged_as_ladders_;
};

}  // namespace

void read_map(std::string_view text, Source& source) { MapParser(text, source).read_file(); }

}  // namespace tallyho::level
