// What a test script says, whichever format it was written in. Parts refer to each other by index.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "hone/hone.hpp"
#include "runtime/script/errors.hpp"
#include "runtime/script/formats.hpp"
#include "spirv/stage.hpp"

namespace hone::script {

using Index = std::uint32_t;

using spirv::StageInfo;

constexpr VkShaderStageFlagBits bit_of(const StageInfo& stage) {
  return static_cast<VkShaderStageFlagBits>(stage.vulkan_bit);
}

enum class Language { glsl, assembly, binary };

struct Shader {
  std::string name;
  std::uint32_t line = 0;            // of its declaration
  const StageInfo* stage = nullptr;  // null for a module with several stages
  Language language = Language::glsl;
  std::string source;
  std::string file;  // empty where the source follows the declaration
  std::optional<std::uint32_t> spirv_minor;
  bool clamps_indices = false;
  bool is_passthrough = false;
};

struct Series {
  Number start = 0;
  Number step = 0;
};

struct ImageShape {
  VkImageType type = VK_IMAGE_TYPE_2D;
  VkExtent3D extent{};  // all zero until something gives the buffer a size
  std::uint32_t mip_levels = 1;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  VkImageUsageFlags usage = 0;
  bool has_layers = false;  // which the extent's depth then counts
  bool is_cube = false;
};

// Bytes that pipelines may use as a buffer, as an image, or as both in turn.
struct Buffer {
  std::string name;
  SharedLayout layout;
  std::size_t size = 0;
  // The first contents are these, then zeros. They stay unexpanded so that parsing needs little memory.
  std::optional<Series> series;
  std::vector<std::uint64_t> values;
  std::string file_bytes;
  ImageShape image;
  VkBufferUsageFlags texel_usage = 0;

  [[nodiscard]] std::size_t element_count() const { return size / (layout->stride + layout->has_stencil_plane); }
};

struct Geometry {
  bool is_boxes = false;
  VkGeometryFlagsKHR flags = 0;
  std::vector<float> coordinates;
};

struct Instance {
  Index structure = 0;
  VkAccelerationStructureInstanceKHR placement{};
};

struct AccelerationStructure {
  bool is_top_level = false;
  std::vector<Geometry> geometries;
  std::vector<Instance> instances;
};

struct SpecializationConstant {
  std::uint32_t id = 0;
  std::uint32_t size = 0;
  std::uint64_t bits = 0;
};

inline constexpr std::uint32_t smallest_subgroup = ~0U - 1;
inline constexpr std::uint32_t largest_subgroup = ~0U;

struct PipelineStage {
  Index shader = 0;
  VkShaderStageFlagBits stage{};
  std::string entry_point = "main";
  std::vector<SpecializationConstant> constants;
  VkPipelineShaderStageCreateFlags flags = 0;
  std::uint32_t subgroup_size = 0;  // 0 leaves it to the driver
};

// One descriptor. Several with one set and binding form an array.
struct Binding {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  VkDescriptorType type{};
  std::optional<Index> buffer;
  std::optional<Index> sampler;
  std::optional<Index> structure;
  std::uint32_t mip_level = 0;
  std::uint32_t dynamic_offset = 0;
  VkDeviceSize offset = 0;
  VkDeviceSize range = VK_WHOLE_SIZE;
  std::uint32_t input_attachment = 0;
};

// 0 for a descriptor that is no image.
constexpr VkImageUsageFlags image_usage_of(VkDescriptorType type) {
  switch (type) {
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE: return VK_IMAGE_USAGE_STORAGE_BIT;
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER: return VK_IMAGE_USAGE_SAMPLED_BIT;
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT: return VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
    default: return 0;
  }
}

// 0 for a descriptor that is no texel buffer.
constexpr VkBufferUsageFlags texel_usage_of(VkDescriptorType type) {
  switch (type) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER: return VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER: return VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT;
    default: return 0;
  }
}

struct Attachment {
  Index buffer = 0;
  std::uint32_t location = 0;
  std::uint32_t mip_level = 0;
};

struct VertexInput {
  Index buffer = 0;
  std::uint32_t location = 0;
  SharedLayout layout;
  std::uint32_t offset = 0;
  std::uint32_t stride = 0;
  VkVertexInputRate rate = VK_VERTEX_INPUT_RATE_VERTEX;
};

struct GraphicsState {
  VkExtent2D size{250, 250};
  std::optional<VkViewport> viewport;
  std::vector<Attachment> colors;  // by rising location
  std::vector<Attachment> resolves;
  std::optional<Attachment> depth_stencil;
  std::vector<VertexInput> vertex_inputs;
  std::optional<Index> indices;
  std::uint32_t patch_control_points = 3;
  VkBool32 primitive_restart = VK_FALSE;
  VkPipelineRasterizationStateCreateInfo raster{.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                                .lineWidth = 1};
  VkPipelineDepthStencilStateCreateInfo depth{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthCompareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
      .front = {.compareOp = VK_COMPARE_OP_ALWAYS, .compareMask = ~0U, .writeMask = ~0U},
      .back = {.compareOp = VK_COMPARE_OP_ALWAYS, .compareMask = ~0U, .writeMask = ~0U},
      .maxDepthBounds = 1};
  VkPipelineColorBlendAttachmentState blend{
      .srcColorBlendFactor = VK_BLEND_FACTOR_ONE, .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE, .colorWriteMask = 0xf};
  VkBool32 logic_op_enable = VK_FALSE;
  VkLogicOp logic_op = VK_LOGIC_OP_SET;
};

struct RayTracingState {
  std::vector<VkRayTracingShaderGroupCreateInfoKHR> groups;
  std::vector<Index> libraries;
  bool is_library = false;
  std::uint32_t max_payload_size = 0;
  std::uint32_t max_attribute_size = 0;
  std::uint32_t max_recursion_depth = 1;
};

struct Pipeline {
  VkPipelineBindPoint kind = VK_PIPELINE_BIND_POINT_COMPUTE;
  std::vector<PipelineStage> stages;
  std::vector<Binding> bindings;
  std::optional<Index> push_constants;
  GraphicsState graphics;
  RayTracingState ray_tracing;
};

struct Dispatch {
  Index pipeline = 0;
  std::array<std::uint32_t, 3> groups{};
};

// In clip coordinates.
struct Grid {
  float x = 0, y = 0, width = 0, height = 0;
  std::uint32_t columns = 1, rows = 1;
};

struct Draw {
  Index pipeline = 0;
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
  std::optional<Grid> grid;  // takes the place of the pipeline's vertex data and of the counts
  bool is_indexed = false;
  // In an indexed draw, `first` is added to each index.
  std::uint32_t first = 0, count = 0, first_instance = 0, instance_count = 1;
};

struct TraceRays {
  Index pipeline = 0;
  // Ray generation, miss, hit and callable; a pipeline's own groups are numbered before those of its libraries.
  std::array<std::vector<std::uint32_t>, 4> tables;
  std::array<std::uint32_t, 3> size{};
};

struct SetClearValue {
  Index pipeline = 0;
  std::optional<std::array<float, 4>> color;
  std::optional<float> depth;
  std::optional<std::uint32_t> stencil;
};

struct Clear {
  Index pipeline = 0;
};

struct Copy {
  Index from = 0, to = 0;
};

// Encoded values, from a byte offset on.
struct ValueRange {
  Index buffer = 0;
  SharedLayout layout;
  std::size_t offset = 0;
  std::vector<std::uint64_t> values;
};

struct Write {
  ValueRange range;
};

// Stores the device address of a place in one buffer into another.
struct WriteAddress {
  Index buffer = 0;
  std::uint32_t offset = 0;
  Index target = 0;
  std::uint32_t target_offset = 0;
};

// Runs the `length` commands after it `count` times.
struct Repeat {
  std::uint32_t count = 0;
  std::size_t length = 0;
};

struct Tolerance {
  double amount = 0;
  bool is_percent = false;
};

enum class Comparison { equal, not_equal, less, less_or_equal, greater, greater_or_equal };

struct ExpectValues {
  ValueRange range;
  Comparison comparison = Comparison::equal;
  std::vector<Tolerance> tolerances;  // one for all components, or one each
};

struct ExpectPixels {
  Index buffer = 0;
  std::uint32_t x = 0, y = 0, width = 1, height = 1;
  std::vector<double> color;  // RGB or RGBA
  std::vector<Tolerance> tolerances;
  double scale = 1;  // what the script writes for full intensity in colours
};

enum class Distance { exact, root_mean_square, histogram };

struct ExpectBuffers {
  Index actual = 0, expected = 0;
  Distance distance = Distance::exact;
  double tolerance = 0;
};

using Action = std::variant<Dispatch, Draw, TraceRays, SetClearValue, Clear, Copy, Write, WriteAddress, Repeat,
                            ExpectValues, ExpectPixels, ExpectBuffers>;

struct Command {
  std::uint32_t line = 0;
  Action action;
};

struct Script {
  std::vector<std::string> requirements;  // features and extensions, as the script spells them
  std::vector<Shader> shaders;
  std::vector<Buffer> buffers;
  std::vector<VkSamplerCreateInfo> samplers;
  std::vector<AccelerationStructure> structures;
  std::vector<Pipeline> pipelines;
  std::vector<Command> commands;
};

}  // namespace hone::script
