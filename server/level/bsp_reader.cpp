#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include <fmt/core.h>

#include "server/level/limits.hpp"
#include "server/level/readers.hpp"
#include "server/level/shapes.hpp"
#include "shared/util/text.hpp"

namespace tallyho::level {
namespace {

static_assert(std::endian::native == std::endian::little, "records are copied as they are stored");

struct BspRange {
  std::int32_t first;
  std::int32_t count;
};

struct BspHeader {
  std::array<char, 4> magic;
  std::int32_t version;
  std::array<BspRange, 17> lumps;  ///< in bytes
};

struct BspShader {
  static constexpr int lump = 1;
  static constexpr std::string_view name = "shaders";
  std::array<char, 64> path;
  std::uint32_t surface_flags;
  std::uint32_t contents;
};

struct BspPlane {
  static constexpr int lump = 2;
  static constexpr std::string_view name = "planes";
  std::array<float, 3> normal;
  float distance;
};

/// The shapes of one entity. The first model is the world's.
struct BspModel {
  static constexpr int lump = 7;
  static constexpr std::string_view name = "models";
  std::array<float, 6> bounds;
  BspRange surfaces;
  BspRange brushes;
};

struct BspBrush {
  static constexpr int lump = 8;
  static constexpr std::string_view name = "brushes";
  BspRange sides;
  std::int32_t shader;
};

struct BspSide {
  static constexpr int lump = 9;
  static constexpr std::string_view name = "brush sides";
  std::int32_t plane;
  std::int32_t shader;
};

struct BspVertex {
  static constexpr int lump = 10;
  static constexpr std::string_view name = "vertices";
  std::array<float, 3> position;
  std::array<char, 32> looks;
};

struct BspSurface {
  static constexpr int lump = 13;
  static constexpr std::string_view name = "surfaces";
  static constexpr std::int32_t patch_type = 2;
  std::int32_t shader;
  std::int32_t fog;
  std::int32_t type;
  BspRange vertices;
  std::array<char, 76> looks;
  std::int32_t patch_width;
  std::int32_t patch_height;
};

Vec3d point_of(const std::array<float, 3>& v) { return {v[0], v[1], v[2]}; }

constexpr std::uint32_t solid_contents = 1;

Material material_of(const BspShader& shader) {
  return material_of_shader(shader.contents, shader.surface_flags);
}

class BspReader {
 public:
  BspReader(std::string_view bytes, Source& source) : bytes_(bytes), source_(source) {}

  void read_file() {
    read_header();
    source_.counts().brushes = static_cast<int>(count<BspBrush>());
    for (std::int64_t i = 0; i < count<BspSurface>(); ++i) {
      source_.counts().patches += record<BspSurface>(i).type == BspSurface::patch_type;
    }
    const std::string_view entities = lump(0);
    read_map(decode_text(entities.substr(0, entities.find('\0'))), source_);
    // Quake Live has the same version as Enemy Territory, but none of its classes.
    if (header_.version == 46 || source_.dialect().game != Game::enemy_territory)
      source_.set_game(Game::quake_3);
    for (SourceEntity& entity : source_.entities()) add_model_of(entity);
  }

 private:
  void read_header() {
    if (!bytes_.starts_with("IBSP")) fail("not a Quake III .bsp: it does not begin with IBSP");
    if (bytes_.size() < sizeof header_) fail("cut short, within its header");
    std::memcpy(&header_, bytes_.data(), sizeof header_);
    if (header_.version != 46 && header_.version != 47) {
      fail(
          fmt::format("IBSP version {} is not supported, only 46 (Quake III) and 47 (Enemy "
                      "Territory)",
                      header_.version));
    }
    for (std::size_t i = 0; i < header_.lumps.size(); ++i) {
      const auto [first, size] = header_.lumps[i];
      if (first < 0 || size < 0 || std::int64_t{first} + size > std::ssize(bytes_)) {
        fail(fmt::format(
            "cut short or damaged: lump {} claims {} bytes from byte {}, in a file of {}", i, size,
            first, bytes_.size()));
      }
    }
  }

  void add_model_of(SourceEntity& entity) {
    const std::string_view name = entity.text("model");
    // Some levels have a second worldspawn, which their game passes over.
    const bool is_world = entity.class_name() == "worldspawn" && !std::exchange(has_world_, true);
    if (!is_world && !name.starts_with('*')) return;
    const auto model = record<BspModel>(is_world ? 0 : parse_integer(name.substr(1)).value_or(-1));
    // An entity that has an origin has its shapes stored relative to it.
    const Vec3d offset = is_world ? Vec3d{} : source_.vector(entity, "origin");

    for (std::int64_t i = 0; i < checked(model.brushes).count; ++i) {
      add_brush(entity, record<BspBrush>(model.brushes.first + i), offset);
    }
    // Were models free to overlap, a small file could have the same surfaces read without end.
    surfaces_read_ += checked(model.surfaces).count;
    if (surfaces_read_ > count<BspSurface>()) fail("its models claim more surfaces than it has");
    for (std::int64_t i = 0; i < model.surfaces.count; ++i) {
      const auto surface = record<BspSurface>(model.surfaces.first + i);
      if (surface.type == BspSurface::patch_type) add_surface(entity, surface, offset);
    }
  }

  void add_brush(SourceEntity& entity, const BspBrush& brush, Vec3d offset) {
    const auto shader = record<BspShader>(brush.shader);
    Material material = material_of(shader);
    std::vector<SourceSide> sides;
    for (std::int64_t i = 0; i < checked(brush.sides).count && sides.size() <= max_faces_per_brush;
         ++i) {
      const auto side = record<BspSide>(brush.sides.first + i);
      if (has_shader(side.shader))
        material.is_ladder |= material_of(record<BspShader>(side.shader)).is_ladder;
      const auto plane = record<BspPlane>(side.plane);
      const Vec3d normal = point_of(plane.normal);
      const double size = length(normal);
      if (!(std::abs(size - 1) < 0.01)) fail("a plane's normal is not of unit length");
      sides.push_back({{normal / size, (plane.distance + dot(normal, offset)) / size},
                       shader.contents & solid_contents ? surface_of(side.shader) : std::nullopt});
    }
    source_.add_brush(entity, sides, material, 0);
  }

  void add_surface(SourceEntity& entity, const BspSurface& surface, Vec3d offset) {
    const Material material = material_of(record<BspShader>(surface.shader));
    if (material.contents == 0) return;
    Patch patch{patch_side(source_, surface.patch_width, 0),
                patch_side(source_, surface.patch_height, 0)};
    patch.surface = surface_of(surface.shader);
    patch.material = material;
    if (surface.vertices.count != patch.rows * patch.columns) {
      fail("a patch's size does not match its count of vertices");
    }
    for (std::int64_t row = 0; row < patch.rows; ++row) {
      for (std::int64_t column = 0; column < patch.columns; ++column) {
        const auto vertex = record<BspVertex>(surface.vertices.first + column * patch.rows + row);
        patch.points.push_back(point_of(vertex.position) + offset);
      }
    }
    add_patch(source_, entity, patch, 0);
  }

  /// Some compilers give a bevel no shader at all.
  bool has_shader(std::int32_t number) const { return number >= 0 && number < count<BspShader>(); }

  /// The name is the one that a .map has.
  std::optional<SurfaceId> surface_of(std::int32_t shader_number) {
    constexpr std::uint32_t sky_or_nodraw = 0x4 | 0x80;
    constexpr std::string_view folder = "textures/";
    if (!has_shader(shader_number)) return std::nullopt;
    const auto shader = record<BspShader>(shader_number);
    if (shader.surface_flags & sky_or_nodraw) return std::nullopt;
    std::string_view name(shader.path.begin(), std::ranges::find(shader.path, '\0'));
    if (name.starts_with(folder)) name.remove_prefix(folder.size());
    return source_.surface_of_texture(name);
  }

  std::string_view lump(int index) const {
    return bytes_.substr(header_.lumps[index].first, header_.lumps[index].count);
  }

  template <typename Record>
  std::int64_t count() const {
    const std::size_t size = lump(Record::lump).size();
    if (size % sizeof(Record) != 0) fail(fmt::format("its {} end within a record", Record::name));
    return static_cast<std::int64_t>(size / sizeof(Record));
  }

  template <typename Record>
  Record record(std::int64_t index) const {
    if (index < 0 || index >= count<Record>()) {
      fail(
          fmt::format("it refers to number {} of its {} {}", index, count<Record>(), Record::name));
    }
    Record result;
    std::memcpy(&result, lump(Record::lump).data() + index * sizeof result, sizeof result);
    return result;
  }

  BspRange checked(BspRange range) const {
    if (range.count < 0) fail("it has a negative count");
    return range;
  }

  [[noreturn]] void fail(std::string_view cause) const { source_.fail(0, cause); }

  std::string_view bytes_;
  Source& source_;
  BspHeader header_{};
  bool has_world_ = false;
  std::int64_t surfaces_read_ = 0;
};

}  // namespace

void read_bsp(std::string_view bytes, Source& source) { BspReader(bytes, source).read_file(); }

}  // namespace tallyho::level
