// What feeds a vertex or fragment shader in a scene, and what takes its outputs.
#include <algorithm>

#include "runtime/checker/scene.hpp"
#include "runtime/checker/unjudged.hpp"
#include "runtime/checker/watch/wrapper.hpp"

namespace hone::checker {
namespace {

using namespace ir;
using runtime::StageSlot;
using spirv::ScalarType;

bool has_built_in(Module& module, StorageClass storage, spv::BuiltIn which) {
  return std::ranges::any_of(global_variables(module, storage), [&](Variable variable) {
    return variable.decoration(Decoration::BuiltIn) == static_cast<Word>(which);
  });
}

// "f16vec3" or "uint32_t", by the names of GL_EXT_shader_explicit_arithmetic_types.
std::string glsl_type(ScalarType scalar, std::uint32_t count) {
  const std::string kind = scalar.kind == ScalarType::floating         ? "float"
                           : scalar.kind == ScalarType::signed_integer ? "int"
                                                                       : "uint";
  const std::string width = std::to_string(scalar.width);
  return count == 1 ? kind + width + "_t" : kind[0] + width + "vec" + std::to_string(count);
}

// A vertex shader that covers the screen with one triangle, so that no invocation is a helper. Each input of the
// fragment shader comes from a uniform buffer, where it has a value for each corner.
void add_feeder(Scene& scene, std::span<const StageSlot> inputs, bool draws_point) {
  constexpr std::uint32_t corners = 3;
  Resource data;
  const auto add_vectors = [&](script::Numeric numeric) {
    for (std::uint32_t i = 0; i < 4 * corners; ++i, data.size += sizeof(Word)) {
      data.slots.push_back({static_cast<std::uint32_t>(data.size), {0, 32, numeric}, Slot::Role::control});
    }
  };
  add_vectors(script::Numeric::sfloat);
  std::string members = "vec4 corner[3];";
  std::string declarations;
  std::string body;
  for (const StageSlot& input : inputs) {
    const std::string name = "at" + std::to_string(input.location) + "_" + std::to_string(input.component);
    const ScalarType word{input.scalar.kind, 32};
    const std::string type = glsl_type(input.scalar, input.count);
    add_vectors(field_of(word).numeric);
    members += " " + glsl_type(word, 4) + " " + name + "[3];";
    declarations += "layout(location = " + std::to_string(input.location) +
                    (input.component ? ", component = " + std::to_string(input.component) : "") + ") out " + type +
                    " " + name + ";\n";
    body += "  " + name + " = " + type + "(data." + name + "[gl_VertexIndex]);\n";
  }
  const std::uint32_t binding = scene.free_binding++;
  scene.helpers +=
      "SHADER vertex feeder GLSL\n#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
      "layout(binding = " +
      std::to_string(binding) + ") uniform Data { " + members + " } data;\n" + declarations + "void main() {\n" + body +
      (draws_point ? "  vec2 place = vec2(0);\n  gl_PointSize = 32.0;\n"
                   : "  vec2 place = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;\n") +
      "  float depth = fract(abs(data.corner[gl_VertexIndex].z));\n"
      "  gl_Position = vec4(data.corner[0].x < data.corner[0].y ? place : place.yx, depth, 1);\n}\nEND\n";
  scene.pipeline += "  ATTACH feeder\n  BIND BUFFER " + add_resource(scene, std::move(data), "inputs", "the inputs") +
                    " AS uniform" + descriptor_place(0, binding);
  scene.draw =
      draws_point ? "DRAW_ARRAY AS POINT_LIST START_IDX 0 COUNT 1" : "DRAW_ARRAY AS TRIANGLE_LIST START_IDX 0 COUNT 3";
}

void add_attachments(Scene& scene, Module& module, std::span<const StageSlot> outputs) {
  if (module.has_capability(Capability::StencilExportEXT)) throw Unjudged("the check does not compare stencil values");
  const auto attach = [&](VkFormat format, const std::string& name, const std::string& label, const std::string& use) {
    if (std::ranges::count(scene.resources, name, &Resource::name) != 0) return;
    Resource image = screen_image(format);
    image.is_output = true;
    scene.pipeline += "  BIND BUFFER " + add_resource(scene, std::move(image), name, label) + " AS " + use + "\n";
  };
  for (const StageSlot& output : outputs) {
    const std::string location = std::to_string(output.location);
    // Channels that no output covers would be undefined.
    std::uint32_t channels = 0;
    for (const StageSlot& other : outputs) {
      if (other.location == output.location) channels = std::max(channels, other.component + other.count);
    }
    attach(runtime::format_of({output.scalar.kind, 32}, channels == 3 ? 4 : channels), "colour" + location,
           "output " + location, "color LOCATION " + location);
    std::vector<Slot>& slots = scene.resources.back().slots;
    const auto is_covered = [&](const Slot& slot) {
      return std::ranges::any_of(outputs, [&](const StageSlot& other) {
        return other.location == output.location && slot.field.bit_offset / 32 - other.component < other.count;
      });
    };
    if (scene.resources.back().name == "colour" + location) std::erase_if(slots, std::not_fn(is_covered));
    if (output.index == 0) continue;
    scene.pipeline += "  BLEND\n    DST_COLOR_FACTOR src1_color\n    DST_ALPHA_FACTOR src1_alpha\n  END\n";
  }
  if (!has_built_in(module, StorageClass::Output, spv::BuiltIn::FragDepth)) return;
  attach(VK_FORMAT_D32_SFLOAT, "depth", "the depth", "depth_stencil");
  scene.pipeline += "  DEPTH\n    TEST on\n    WRITE on\n    COMPARE_OP always\n    CLAMP on\n  END\n";
}

void add_vertices(Scene& scene, std::span<const std::uint32_t> spirv, const runtime::Interface& interface) {
  constexpr std::uint32_t vertices = 48;
  constexpr std::uint32_t instances = 2;
  for (const StageSlot& input : interface.inputs) {
    const std::string location = std::to_string(input.location);
    if (std::ranges::count(scene.resources, "attribute" + location, &Resource::name) != 0) continue;
    const VkFormat format =
        runtime::format_of(input.scalar, input.scalar.width == 64 ? input.count + input.component / 2 : 4);
    add_resource(scene, formatted_resource(format, vertices), "attribute" + location, "input " + location);
    scene.pipeline += "  VERTEX_DATA attribute" + location + " LOCATION " + location + "\n";
  }
  std::uint32_t locations = 0;
  for (const StageSlot& output : interface.outputs) locations = std::max(locations, output.location + 2);
  const CaptureSettings capture{scene.free_binding++, CaptureSettings::built_in_words + 4 * locations, vertices};
  scene.capture = capture;

  Resource outputs{.is_output = true, .vertex_bytes = capture.words_per_vertex * 4};
  std::vector<Captured::Value> values = capture_outputs(spirv, interface.entry_point, capture).values;
  std::ranges::sort(values, {}, &Captured::Value::word);
  for (std::uint32_t i = 0; i < vertices * instances; ++i, outputs.size += outputs.vertex_bytes) {
    for (const auto& [word, type] : values)
      outputs.slots.push_back({i * outputs.vertex_bytes + word * 4, field_of(type)});
  }
  scene.pipeline += "  BIND BUFFER " + add_resource(scene, std::move(outputs), "outputs", "the outputs") +
                    " AS storage" + descriptor_place(0, capture.binding);
  scene.draw = "DRAW_ARRAY AS TRIANGLE_LIST START_IDX 0 COUNT " + std::to_string(vertices) + " INSTANCE_COUNT " +
               std::to_string(instances);
}

}  // namespace

void add_stage(Scene& scene, std::span<const std::uint32_t> spirv, Module& module,
               const runtime::Interface& interface) {
  if (scene.stage->stage == Stage::compute) return;
  scene.pipeline +=
      "  FRAMEBUFFER_SIZE " + std::to_string(framebuffer_width) + " " + std::to_string(framebuffer_height) + "\n";
  if (scene.stage->stage == Stage::vertex) return add_vertices(scene, spirv, interface);
  if (module.has_capability(Capability::FragmentBarycentricKHR)) {
    throw Unjudged("the check cannot feed inputs that are read for each vertex");
  }
  add_feeder(scene, interface.inputs, has_built_in(module, StorageClass::Input, spv::BuiltIn::PointCoord));
  add_attachments(scene, module, interface.outputs);
}

}  // namespace hone::checker
