#include "runtime/script/parse/vkscript_state.hpp"

#include <algorithm>
#include <span>

namespace hone::script {
namespace {

struct GlslScalar {
  std::string_view name;
  std::string_view vector_prefix;
  std::uint8_t bits;
  Numeric numeric;
  std::string_view gl_name;
};

constexpr GlslScalar glsl_scalars[] = {
    {"float", "", 32, Numeric::sfloat, "float"},
    {"double", "d", 64, Numeric::sfloat, "double"},
    {"float16_t", "f16", 16, Numeric::sfloat, "half"},
    {"int", "i", 32, Numeric::sint, "int"},
    {"uint", "u", 32, Numeric::uint, "uint"},
    {"int8_t", "i8", 8, Numeric::sint, "byte"},
    {"uint8_t", "u8", 8, Numeric::uint, "ubyte"},
    {"int16_t", "i16", 16, Numeric::sint, "short"},
    {"uint16_t", "u16", 16, Numeric::uint, "ushort"},
    {"int64_t", "i64", 64, Numeric::sint},
    {"uint64_t", "u64", 64, Numeric::uint},
};

std::optional<Shape> find_glsl_type(std::string_view name) {
  for (const GlslScalar& scalar : glsl_scalars) {
    const Field field{.bits = scalar.bits, .numeric = scalar.numeric};
    if (name == scalar.name) return Shape{field};
    if (!name.starts_with(scalar.vector_prefix)) continue;
    const std::string_view rest = name.substr(scalar.vector_prefix.size());
    if (rest == "vec") return Shape{field, 4};
    if (rest == "mat") return Shape{field, 4, 4};
    for (std::uint32_t size = 2; size <= 4; ++size) {
      if (rest == "vec" + std::to_string(size)) return Shape{field, size};
      const std::string matrix = "mat" + std::to_string(size);
      if (rest == matrix) return Shape{field, size, size};
      for (std::uint32_t rows = 2; rows <= 4; ++rows) {
        if (rest == matrix + "x" + std::to_string(rows)) return Shape{field, rows, size};
      }
    }
  }
  return std::nullopt;
}

// Matches the next word against the names of settings, and reads the value of the one that it is.
class SettingReader {
 public:
  explicit SettingReader(Scanner& in) : in_(in) {}

  [[nodiscard]] bool matched() const { return matched_; }

  void flag(std::string_view name, VkBool32& value) {
    if (is(name))
      value = in_.choice<bool>("true or false", {{"true", true}, {"false", false}, {"TRUE", true}, {"FALSE", false}});
  }
  void real(std::string_view name, float& value) {
    if (is(name)) value = in_.real();
  }
  void integer(std::string_view name, std::uint32_t& value) {
    if (is(name)) value = in_.integer();
  }
  template <class Enum>
  void enumerant(std::string_view name, std::string_view prefix, Enum& value) {
    if (is(name)) in_.enumerant(prefix, value);
  }
  void mask(std::string_view name, std::string_view prefix, VkFlags& value) {
    if (!is(name)) return;
    value = in_.take_enumerant(prefix);
    while (!in_.at_line_end()) value |= in_.take_enumerant(prefix);
  }

 private:
  bool is(std::string_view name) {
    if (matched_) return false;
    matched_ = in_.accept(name);
    return matched_;
  }

  Scanner& in_;
  bool matched_ = false;
};

void read_stencil_face(SettingReader& read, const std::string& side, VkStencilOpState& face) {
  read.enumerant(side + ".compareOp", "VK_COMPARE_OP_", face.compareOp);
  read.enumerant(side + ".failOp", "VK_STENCIL_OP_", face.failOp);
  read.enumerant(side + ".passOp", "VK_STENCIL_OP_", face.passOp);
  read.enumerant(side + ".depthFailOp", "VK_STENCIL_OP_", face.depthFailOp);
  read.integer(side + ".compareMask", face.compareMask);
  read.integer(side + ".writeMask", face.writeMask);
  read.integer(side + ".reference", face.reference);
}

}  // namespace

SharedLayout take_glsl_type(Scanner& in, Packing packing) {
  const std::optional<Shape> shape = find_glsl_type(in.peek());
  if (!shape) in.unexpected("a GLSL type");
  return shape_layout(in.take({}), *shape, packing);
}

SharedLayout vertex_column_layout(std::string_view description) {
  if (SharedLayout format = format_layout(description)) return format;
  const std::size_t slash = description.find('/');
  const auto* stored = std::ranges::find(glsl_scalars, description.substr(0, slash), &GlslScalar::gl_name);
  const std::optional<Shape> seen = find_glsl_type(description.substr(slash + 1));
  if (slash == 0 || slash == description.npos || stored == std::end(glsl_scalars) || !seen || seen->columns > 1) {
    fail("unknown vertex format " + quote(description));
  }
  Field scalar{.bits = stored->bits, .numeric = stored->numeric};
  // Integers that a shader reads as floats are normalized.
  if (seen->scalar.is_float() && !scalar.is_float())
    scalar.numeric = scalar.is_signed_integer() ? Numeric::snorm : Numeric::unorm;
  SharedLayout layout = shape_layout(description, {scalar, seen->rows}, Packing::std430);
  if (layout->format == VK_FORMAT_UNDEFINED) fail("Vulkan has no vertex format for " + quote(description));
  return layout;
}

bool take_pipeline_setting(Scanner& in, GraphicsState& state) {
  SettingReader read(in);
  read.flag("primitiveRestartEnable", state.primitive_restart);
  // Every draw names its own topology.
  VkPrimitiveTopology unused{};
  read.enumerant("topology", "VK_PRIMITIVE_TOPOLOGY_", unused);

  read.flag("depthClampEnable", state.raster.depthClampEnable);
  read.flag("rasterizerDiscardEnable", state.raster.rasterizerDiscardEnable);
  read.enumerant("polygonMode", "VK_POLYGON_MODE_", state.raster.polygonMode);
  read.mask("cullMode", "VK_CULL_MODE_", state.raster.cullMode);
  read.enumerant("frontFace", "VK_FRONT_FACE_", state.raster.frontFace);
  read.flag("depthBiasEnable", state.raster.depthBiasEnable);
  read.real("depthBiasConstantFactor", state.raster.depthBiasConstantFactor);
  read.real("depthBiasClamp", state.raster.depthBiasClamp);
  read.real("depthBiasSlopeFactor", state.raster.depthBiasSlopeFactor);
  read.real("lineWidth", state.raster.lineWidth);

  read.flag("depthTestEnable", state.depth.depthTestEnable);
  read.flag("depthWriteEnable", state.depth.depthWriteEnable);
  read.enumerant("depthCompareOp", "VK_COMPARE_OP_", state.depth.depthCompareOp);
  read.flag("depthBoundsTestEnable", state.depth.depthBoundsTestEnable);
  read.real("minDepthBounds", state.depth.minDepthBounds);
  read.real("maxDepthBounds", state.depth.maxDepthBounds);
  read.flag("stencilTestEnable", state.depth.stencilTestEnable);
  read_stencil_face(read, "front", state.depth.front);
  read_stencil_face(read, "back", state.depth.back);

  read.flag("logicOpEnable", state.logic_op_enable);
  read.enumerant("logicOp", "VK_LOGIC_OP_", state.logic_op);
  read.flag("blendEnable", state.blend.blendEnable);
  read.enumerant("srcColorBlendFactor", "VK_BLEND_FACTOR_", state.blend.srcColorBlendFactor);
  read.enumerant("dstColorBlendFactor", "VK_BLEND_FACTOR_", state.blend.dstColorBlendFactor);
  read.enumerant("srcAlphaBlendFactor", "VK_BLEND_FACTOR_", state.blend.srcAlphaBlendFactor);
  read.enumerant("dstAlphaBlendFactor", "VK_BLEND_FACTOR_", state.blend.dstAlphaBlendFactor);
  read.enumerant("colorBlendOp", "VK_BLEND_OP_", state.blend.colorBlendOp);
  read.enumerant("alphaBlendOp", "VK_BLEND_OP_", state.blend.alphaBlendOp);
  read.mask("colorWriteMask", "VK_COLOR_COMPONENT_", state.blend.colorWriteMask);
  return read.matched();
}

}  // namespace hone::script
