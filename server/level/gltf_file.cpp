#include "server/level/gltf_file.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <filesystem>

#include <nlohmann/json.hpp>

#include "server/level/limits.hpp"
#include "shared/util/io/file.hpp"
#include "shared/util/text.hpp"

// tinygltf trusts its input: it recurses without limit, opens any path and decodes every image. So
// it is handed only the sections that a level needs, once they are vetted, and no files.
namespace tallyho::level {
namespace {

using nlohmann::json;
using Bytes = std::vector<unsigned char>;

constexpr std::size_t max_cause_bytes = 200;

constexpr auto needed_sections = std::to_array<std::string_view>(
    {"accessors", "asset", "bufferViews", "meshes", "nodes", "scene", "scenes"});

/// The beginnings of the names of extensions that a file may require: those that are read, and
/// those that only bear on its look.
constexpr auto allowed_extensions = std::to_array<std::string_view>(
    {"EXT_lights_", "EXT_mesh_gpu_instancing", "EXT_texture_", "GODOT_single_root",
     "KHR_animation_pointer", "KHR_lights_", "KHR_materials_", "KHR_mesh_quantization", "KHR_node_",
     "KHR_techniques_", "KHR_texture_", "MSFT_texture_", "OMI_physics_"});

struct GltfChunks {
  std::string_view text;
  std::string_view binary;
};

GltfChunks chunks_of(std::string_view bytes, const Source& source) {
  if (!bytes.starts_with("glTF")) return {bytes};
  const auto take = [&](std::size_t size) {
    if (size > bytes.size()) source.fail(0, "cut short: a chunk runs past the end of the file");
    const std::string_view taken = bytes.substr(0, size);
    bytes.remove_prefix(size);
    return taken;
  };
  const auto take_number = [&] {
    std::uint32_t number = 0;
    std::memcpy(&number, take(sizeof number).data(), sizeof number);
    return number;
  };
  const auto take_chunk = [&] {
    const std::uint32_t size = take_number();
    take_number();  // The type, which the order already tells.
    return take(size);
  };
  take_number();
  if (take_number() != 2) source.fail(0, "only version 2 of glTF is supported");
  take_number();
  return {take_chunk(), bytes.empty() ? bytes : take_chunk()};
}

/// Reads JSON without keeping any, to find what is wrong with it while that is still cheap.
class JsonLimitChecker final : public json::json_sax_t {
 public:
  JsonLimitChecker(std::string_view text, const Source& source) : text_(text), source_(source) {}

  bool null() override { return count(); }
  bool boolean(bool /*value*/) override { return count(); }
  bool number_integer(std::int64_t /*value*/) override { return count(); }
  bool number_unsigned(std::uint64_t /*value*/) override { return count(); }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return count(); }
  bool string(std::string& /*value*/) override { return count(); }
  bool binary(binary_t& /*value*/) override { return count(); }
  bool key(std::string& /*name*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return nest(1); }
  bool end_object() override { return nest(-1); }
  bool start_array(std::size_t /*size*/) override { return nest(1); }
  bool end_array() override { return nest(-1); }

  bool parse_error(std::size_t at, const std::string& /*token*/,
                   const json::exception& error) override {
    const std::string_view what = error.what();
    const auto line = 1 + std::ranges::count(text_.substr(0, at), '\n');
    source_.fail(static_cast<int>(line),
                 "not valid JSON: " + plain_line(what.substr(what.find(' ') + 1), max_cause_bytes));
  }

 private:
  bool count() {
    if (++values_ <= max_json_values) return true;
    source_.fail(0, fmt::format("its JSON has more than the limit of {} values", max_json_values));
  }

  bool nest(int change) {
    depth_ += change;
    if (depth_ <= max_json_depth) return change < 0 || count();
    source_.fail(0, fmt::format("its JSON nests deeper than the limit of {}", max_json_depth));
  }

  std::string_view text_;
  const Source& source_;
  std::size_t values_ = 0;
  int depth_ = 0;
};

std::string percent_decoded(std::string_view uri) {
  std::string path;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    unsigned char byte = 0;
    const char* digits = uri.data() + i + 1;
    const bool is_escape = uri[i] == '%' && i + 2 < uri.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    path += is_escape ? static_cast<char>(byte) : uri[i];
    if (is_escape) i += 2;
  }
  return path;
}

/// Throws unless the file is in the level's folder or below it, once links are followed.
std::filesystem::path path_within_folder(std::string_view uri, const Source& source) {
  namespace fs = std::filesystem;
  const std::string relative = percent_decoded(uri);
  const fs::path folder = fs::weakly_canonical(fs::absolute(source.file()).parent_path());
  if (relative.find_first_of(std::string_view(":\0", 2)) == std::string::npos) {
    fs::path path = fs::weakly_canonical(folder / relative);
    if (std::ranges::mismatch(folder, path).in1 == folder.end()) return path;
  }
  source.fail(0, fmt::format("it refers to {}, which is outside its own folder", quote(uri)));
}

Bytes bytes_at(const std::string& uri, const Source& source) {
  if (uri.starts_with("data:")) {
    Bytes bytes;
    std::string type;
    if (tinygltf::DecodeDataURI(&bytes, type, uri, 0, false)) return bytes;
    source.fail(0, fmt::format("the buffer {} cannot be decoded", quote(uri)));
  }
  const std::filesystem::path path = path_within_folder(uri, source);
  if (!std::filesystem::is_regular_file(path)) {
    source.fail(0, fmt::format("its buffer {} is missing", quote(uri)));
  }
  const std::string bytes = read_file(path.string(), max_file_bytes);
  return {bytes.begin(), bytes.end()};
}

std::vector<tinygltf::Buffer> buffers_of(const json& root, std::string_view binary,
                                         const Source& source) {
  std::vector<tinygltf::Buffer> buffers;
  std::size_t total = 0;
  for (const json& entry : root.value("buffers", json::array())) {
    const std::string uri = entry.value("uri", "");
    Bytes& data = buffers.emplace_back().data;
    data = uri.empty() ? Bytes(binary.begin(), binary.end()) : bytes_at(uri, source);
    total += data.size();
    if (total > max_file_bytes) {
      source.fail(0, fmt::format("its buffers exceed the limit of {} bytes", max_file_bytes));
    }
    if (static_cast<double>(data.size()) < entry.value("byteLength", 0.0)) {
      source.fail(0, fmt::format("buffer {} is cut short: it has only {} bytes", buffers.size() - 1,
                                 data.size()));
    }
  }
  return buffers;
}

void require_supported(const json& root, const Source& source) {
  if (!root.is_object() || !root.contains("asset")) source.fail(0, "not glTF: it has no asset");
  if (!root["asset"].value("version", "").starts_with("2.")) {
    source.fail(0, "only version 2 of glTF is supported");
  }
  for (const std::string& name : root.value("extensionsRequired", std::vector<std::string>{})) {
    const auto begins = [&](std::string_view prefix) { return name.starts_with(prefix); };
    if (std::ranges::any_of(allowed_extensions, begins)) continue;
    source.fail(0, fmt::format("it requires the extension {}; export it without", quote(name)));
  }
}

/// Only their names, which no malformed material can spoil.
std::vector<tinygltf::Material> materials_of(const json& root) {
  std::vector<tinygltf::Material> materials;
  for (const json& entry : root.value("materials", json::array())) {
    if (materials.size() == max_surfaces) break;
    const auto name = entry.find("name");
    materials.emplace_back().name =
        name != entry.end() && name->is_string() ? name->get<std::string>() : "";
  }
  return materials;
}

/// Some exporters write an index as "0.0", which tinygltf does not take for one.
void make_whole_numbers_integers(json& value) {
  constexpr double largest_exact = 0x1p53;
  if (value.is_structured()) {
    for (json& child : value) make_whole_numbers_integers(child);
  } else if (value.is_number_float()) {
    const auto number = value.get<double>();
    if (number >= 0 && number < largest_exact && number == std::floor(number))
      value = static_cast<std::uint64_t>(number);
  }
}

tinygltf::Model model_of(const json& root, const Source& source) {
  json needed = json::object();
  for (const std::string_view section : needed_sections) {
    if (root.contains(section)) needed[section] = root[section];
  }
  for (const char* section : {"accessors", "bufferViews", "meshes", "scene", "scenes"}) {
    if (needed.contains(section)) make_whole_numbers_integers(needed[section]);
  }
  // tinygltf keeps the whole numbers of `extras` in 32 bits, so those stay as they are written.
  for (json& node : needed["nodes"]) {
    for (const char* key : {"camera", "children", "extensions", "mesh", "skin"}) {
      if (node.contains(key)) make_whole_numbers_integers(node[key]);
    }
  }
  // Of the file's extensions only this is read, and tinygltf would refuse a malformed light.
  const json::json_pointer shapes("/extensions/OMI_physics_shape");
  if (root.contains(shapes)) needed[shapes] = root[shapes];
  const std::string text = needed.dump();
  tinygltf::Model model;
  std::string error;
  std::string warning;
  const bool loaded = tinygltf::TinyGLTF().LoadASCIIFromString(
      &model, &error, &warning, text.data(), static_cast<unsigned>(text.size()), "");
  // It reports a malformed primitive, but carries on without it.
  if (!loaded || !error.empty()) {
    source.fail(0, "not valid glTF: " + plain_line(trim(error), max_cause_bytes));
  }
  return model;
}

const tinygltf::Value& null_value() {
  static const tinygltf::Value null;
  return null;
}

}  // namespace

const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions,
                                 const std::string& name) {
  const auto found = extensions.find(name);
  return found == extensions.end() ? null_value() : found->second;
}

const tinygltf::Value& member(const tinygltf::Value& object, const std::string& name) {
  return object.IsObject() ? object.Get(name) : null_value();
}

std::optional<int> index_in(const tinygltf::Value& value) {
  if (!value.IsNumber()) return std::nullopt;
  return static_cast<int>(
      std::clamp<double>(value.GetNumberAsDouble(), -1, std::numeric_limits<int>::max()));
}

tinygltf::Model parse_gltf(std::string_view bytes, const Source& source) {
  const GltfChunks chunks = chunks_of(bytes, source);
  const std::string text = decode_text(chunks.text);
  JsonLimitChecker checker(text, source);
  json::sax_parse(text, &checker);
  try {
    const json root = json::parse(text);
    require_supported(root, source);
    tinygltf::Model model = model_of(root, source);
    model.buffers = buffers_of(root, chunks.binary, source);
    model.materials = materials_of(root);
    return model;
  } catch (const json::exception& error) {
    source.fail(0, "not valid glTF: " + plain_line(error.what(), max_cause_bytes));
  } catch (const std::filesystem::filesystem_error& error) {
    source.fail(0, "a file that it refers to cannot be read: " + error.code().message());
  }
}

}  // namespace tallyho::level
