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
  std::string_view name;
  Material material = Material::solid;
};

class MapParser {
 public:
  MapParser(std::string_view text, Source& source)
      : tokens_(text, source.file()), source_(source) {}

  void read_file() {
    while (!tokens_.at_end()) read_entity();
  }

 private:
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
    source_.set_key(entity, key, tokens_.quoted());
  }

  void read_shape(SourceEntity& entity) {
    const int line = tokens_.line();
    tokens_.expect('{');
    if (tokens_.accept("patchDef2")) {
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
    Material material = Material::solid;
    while (!tokens_.next_is('}') && sides_.size() <= max_faces_per_brush) {
      if (!tokens_.next_is('(')) tokens_.fail_expecting("a face, or '}' to end the brush");
      const std::optional<HalfSpace> plane = read_plane();
      const Texture texture = read_texture(syntax);
      material = std::max(material, texture.material);
      if (plane) sides_.push_back({*plane, source_.surface_of_texture(texture.name)});
    }
    source_.add_brush(entity, sides_, material, line);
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
    const std::string_view name = tokens_.texture();
    const Material material = material_of_texture(name);
    if (syntax == FaceSyntax::classic) skip_alignment();
    if (tokens_.next_is('(') || tokens_.next_is('}') || tokens_.at_end()) return {name, material};

    const auto contents = static_cast<std::int64_t>(std::fmod(tokens_.number(), 0x1p32));
    skip_numbers(2);
    return {name, std::max(material, material_of_contents(contents))};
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
    const std::string_view texture = tokens_.texture();
    tokens_.expect('(');
    Patch patch{.surface = source_.surface_of_texture(texture)};
    patch.rows = patch_side(source_, tokens_.number(), line);
    patch.columns = patch_side(source_, tokens_.number(), line);
    skip_numbers(3);
    tokens_.expect(')');

    tokens_.expect('(');
    for (int row = 0; row < patch.rows; ++row) {
      tokens_.expect('(');
      for (int column = 0; column < patch.columns; ++column) patch.points.push_back(read_point(2));
      tokens_.expect(')');
    }
    tokens_.expect(')');
    tokens_.expect('}');
    if (material_of_texture(texture) == Material::solid) add_patch(source_, entity, patch, line);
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
  std::vector<SourceSide> sides_;
};

}  // namespace

void read_map(std::string_view text, Source& source) { MapParser(text, source).read_file(); }

}  // namespace tallyho::level
