#include "tests/random/run_shader.hpp"

#include <cstdlib>
#include <cstring>
#include <set>
#include <spirv/unified1/spirv.hpp>

#include "runtime/script/execute/execute.hpp"
#include "runtime/script/parse/parse.hpp"
#include "runtime/script/shaders.hpp"
#include "spirv/instructions.hpp"
#include "tests/random/translate.hpp"

namespace hone::random {
namespace {

using std::string;
using std::to_string;
using Words = std::vector<std::uint32_t>;

// The stages around the program's. The last of them brings its outputs to the storage buffer.

// One triangle, so that no edge makes helpers of pixels that run too. It misses the last pixel.
constexpr const char* triangle = R"(
void main() { gl_Position = vec4(gl_VertexIndex == 1 ? 0 : -1, gl_VertexIndex == 2 ? 0 : -1, 0, 1); })";
constexpr const char* pass_vertex = R"(
layout(location = 0) in uvec4 given;
layout(location = 0) out uvec4 passed;
void main() { passed = given; })";
constexpr const char* pass_patch = R"(
layout(vertices = 2) out;
layout(location = 0) in uvec4 given[];
layout(location = 0) out uvec4 passed[];
void main() { passed[gl_InvocationID] = given[gl_InvocationID]; gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = 1; })";
constexpr const char* store_patch = R"(
layout(isolines) in;
layout(location = 0) in uvec4 color[];
layout(location = 1) in uint single[];
layout(location = 2) in uvec2 pair[][2];
layout(location = 4) patch in uint of_patch;
layout(binding = 1) buffer Slots { uvec4 slots[][8]; };
void main() {
  for (int i = 0; i < 8; ++i) {
    slots[i][3] = color[i], slots[i][4].x = single[i], slots[i][5].xy = pair[i][0], slots[i][6].xy = pair[i][1];
    slots[i][7].x = of_patch;
  }
  gl_Position = vec4(2, 2, 0, 1);
})";
constexpr const char* add_point = R"(
layout(location = 0) flat in uvec4 color;
layout(location = 1) flat in uint single;
layout(location = 2) flat in uvec2 pair[2];
layout(binding = 1) buffer Slots { uint slots[][32]; };
void main() {
  uint words[9] = {color.x, color.y, color.z, color.w, single, pair[0].x, pair[0].y, pair[1].x, pair[1].y};
  const int places[9] = {12, 13, 14, 15, 16, 20, 21, 24, 25};
  for (int i = 0; i < 9; ++i) atomicAdd(slots[int(gl_FragCoord.x) + 4 * int(gl_FragCoord.y)][places[i]], words[i]);
})";

struct Pipeline {
  const char* stage;
  std::vector<std::pair<const char*, const char*>> other_stages;
  string state;
  string run;
};

Pipeline pipeline_for(std::uint32_t stage) {
  const string vertices = "VERTEX_DATA storage LOCATION 0 FORMAT R32G32B32A32_UINT STRIDE 128\n";
  const auto patches = [&](std::uint32_t size) { return vertices + "PATCH_CONTROL_POINTS " + to_string(size) + "\n"; };
  switch (stage) {
    case spv::ExecutionModelGLCompute: return {"compute", {}, "", "1 1 1"};
    case spv::ExecutionModelFragment:
      return {"fragment", {{"vertex", triangle}}, "VIEWPORT 0 0 SIZE 9 9\n", "DRAW_ARRAY AS TRIANGLE_LIST COUNT 3"};
    case spv::ExecutionModelVertex:
      return {"vertex", {{"fragment", add_point}}, vertices, "DRAW_ARRAY AS POINT_LIST COUNT 8"};
    case spv::ExecutionModelGeometry:
      return {
          "geometry", {{"vertex", pass_vertex}, {"fragment", add_point}}, vertices, "DRAW_ARRAY AS POINT_LIST COUNT 8"};
    case spv::ExecutionModelTessellationControl:
      return {"tessellation_control",
              {{"vertex", pass_vertex}, {"tessellation_evaluation", store_patch}, {"fragment", "void main() {}"}},
              patches(control_patch_size),
              "DRAW_ARRAY AS PATCH_LIST COUNT 8"};
    default:
      return {"tessellation_evaluation",
              {{"vertex", pass_vertex}, {"tessellation_control", pass_patch}, {"fragment", add_point}},
              patches(evaluation_patch_size),
              "DRAW_ARRAY AS PATCH_LIST COUNT 8"};
  }
}

string data(const Words& words) {
  string text = " DATA";
  for (const std::uint32_t word : words) text += " " + to_string(word);
  return text + " END\n";
}

// In the order of an Outcome.
const string& resources() {
  static const string text = "BUFFER storage FORMAT R32_UINT" + data(storage_contents()) +  //
                             "IMAGE picture FORMAT R32_UINT DIM_2D WIDTH 4 HEIGHT 8" + data(picture_contents()) +
                             "IMAGE pixels FORMAT R32G32B32A32_UINT DIM_2D WIDTH 4 HEIGHT 2\n"
                             "BUFFER inputs DATA_TYPE uint32" +
                             data(input_contents()) + "BUFFER extras DATA_TYPE uint32" + data(Words(8)) +
                             "IMAGE page0 FORMAT R32G32B32A32_UINT DIM_2D WIDTH 4 HEIGHT 4" + data(page_contents(0)) +
                             "IMAGE page1 FORMAT R32G32B32A32_UINT DIM_2D WIDTH 4 HEIGHT 4" + data(page_contents(1)) +
                             "SAMPLER nearest\n";
  return text;
}

// By binding.
constexpr std::array descriptors{"BUFFER inputs AS uniform",
                                 "BUFFER storage AS storage",
                                 "BUFFER storage AS storage",
                                 "BUFFER extras AS uniform",
                                 "BUFFER picture AS storage_image",
                                 "BUFFER picture AS storage_image",
                                 "BUFFER storage AS storage_texel_buffer",
                                 "BUFFER page0 AS combined_image_sampler SAMPLER nearest",
                                 "BUFFER_ARRAY page0 page1 AS sampled_image",
                                 "SAMPLER nearest",
                                 "BUFFER storage AS uniform_texel_buffer"};

string script_for(const Words& spirv, const Launch& launch) {
  const Pipeline pipeline = pipeline_for(stage_of(spirv));
  string shaders = "SHADER " + string(pipeline.stage) + " program GLSL\nEND\n";
  string settings = "ATTACH program ENTRY_POINT " + launch.entry_point;
  for (const auto& [id, value] : launch.constants)
    settings += " SPECIALIZE " + to_string(id) + " AS uint32 " + to_string(value);
  settings += "\nBIND BUFFER inputs AS push_constant\n" + pipeline.state;
  for (const auto& [stage, source] : pipeline.other_stages) {
    shaders += "SHADER " + string(stage) + " " + stage + " GLSL\n#version 450\n" + source + "\nEND\n";
    settings += "ATTACH " + string(stage) + "\n";
  }
  const bool draws = !pipeline.other_stages.empty();
  if (draws) settings += "FRAMEBUFFER_SIZE 4 2\n";
  if (draws) settings += "BIND BUFFER pixels AS color LOCATION 0\n";

  std::set<std::uint32_t> bindings{binding::storage};
  bool has_addresses = false;
  for (const spirv::RawInstruction in : spirv::Instructions(spirv)) {
    if (in.opcode() == spv::OpDecorate && in[1] == spv::DecorationBinding) bindings.insert(in[2]);
    has_addresses |= in.opcode() == spv::OpMemoryModel && in[0] != spv::AddressingModelLogical;
  }
  for (const std::uint32_t number : bindings)
    settings += "BIND " + string(descriptors.at(number)) + " DESCRIPTOR_SET 0 BINDING " + to_string(number) + "\n";
  return "#!amber\n" + shaders + resources() + "PIPELINE " + (draws ? "graphics" : "compute") + " all\n" + settings +
         "END\n" +
         (has_addresses ? "ADDRESS extras IDX 0 OF storage IDX 0\nADDRESS extras IDX 8 OF storage IDX 0\n" : "") +
         "RUN all " + pipeline.run + "\n";
}

}  // namespace

runtime::Device& device() {
  // Each shader runs once, so lavapipe's LLVM optimizer, shader cache and threads only cost time.
  setenv("GALLIVM_PERF", "nopt", 0);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
  setenv("LP_NUM_THREADS", "0", 0);
  return runtime::Device::shared();
}

Outcome run_shader(const Words& spirv, const Launch& launch) {
  const script::Script script = script::parse(script_for(spirv, launch), {});
  std::vector<script::Module> modules{{spirv}};
  for (const script::Shader& shader : std::span(script.shaders).subspan(1)) {
    static std::map<string, Words> translated;
    Words& code = translated[shader.source];
    if (code.empty()) code = script::translate(shader, "");
    modules.push_back({code});
  }
  script::Execution execution(script, modules, device());
  if (const auto failure = execution.run(script.commands)) throw std::runtime_error(failure->mismatch.message);
  Outcome words;
  for (const script::Index buffer : {0, 1, 2}) {
    const std::span<const std::byte> bytes = execution.storage().contents(buffer).bytes;
    words.resize(words.size() + bytes.size() / 4);
    // Only a fragment program writes to the pixels.
    if (buffer != 2 || stage_of(spirv) == spv::ExecutionModelFragment)
      std::memcpy(&words[words.size() - bytes.size() / 4], bytes.data(), bytes.size());
  }
  return words;
}

}  // namespace hone::random
