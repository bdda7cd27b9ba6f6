#include "runtime/script/parse/building.hpp"

#include <algorithm>
#include <charconv>

namespace hone::script {

void check_count(std::size_t count, std::string_view what) {
  if (count > max_declarations) fail("more than " + std::to_string(max_declarations) + " " + std::string(what));
}

void add_command(Script& script, std::uint32_t line, Action action) {
  if (script.commands.size() == max_commands) fail("more than " + std::to_string(max_commands) + " commands");
  script.commands.push_back({line, std::move(action)});
}

void resize(Buffer& buffer, double bytes) {
  if (bytes > max_buffer_bytes) {
    fail("buffer " + quote(buffer.name) + " is past the limit of " + std::to_string(max_buffer_bytes >> 20) + " MiB");
  }
  buffer.size = static_cast<std::size_t>(bytes);
}

void set_extent(Buffer& buffer, VkExtent3D extent) {
  const double texels = static_cast<double>(extent.width) * extent.height * extent.depth;
  if (texels == 0) fail("image " + quote(buffer.name) + " has a size of zero");
  const double bytes = texels * (buffer.layout->stride + buffer.layout->has_stencil_plane);
  resize(buffer, bytes * static_cast<int>(buffer.image.samples));  // for the limit, every sample counts
  resize(buffer, bytes);
  if (std::max(buffer.layout->extent_of(buffer.values.size()), buffer.file_bytes.size()) > buffer.size) {
    fail("image " + quote(buffer.name) + " has more values than pixels");
  }
  buffer.image.extent = extent;
}

SharedLayout take_format(Scanner& in) {
  SharedLayout layout = format_layout(in.peek());
  if (!layout) in.unexpected("a Vulkan format");
  in.take({});
  return layout;
}

const StageInfo* find_stage(std::string_view name) {
  const StageInfo* found = spirv::stage_named(name);
  // Neither format has mesh pipelines.
  return found && found->stage != Stage::task && found->stage != Stage::mesh ? found : nullptr;
}

std::string decode_hex(std::string_view text) {
  std::string bytes;
  for (Scanner in(text, ","); in.find_word();) {
    const std::string_view word = in.take({});
    std::uint8_t byte = 0;
    const auto [end, error] = std::from_chars(word.begin() + (word.starts_with("0x") ? 2 : 0), word.end(), byte, 16);
    if (error != std::errc() || end != word.end())
      fail("the shader above has " + quote(word) + " for a hexadecimal byte");
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

void convert_pixels_to_clip(Grid& grid, VkExtent2D size) {
  const auto width = static_cast<float>(size.width);
  const auto height = static_cast<float>(size.height);
  grid.x = grid.x / width * 2 - 1;
  grid.y = grid.y / height * 2 - 1;
  grid.width = grid.width / width * 2;
  grid.height = grid.height / height * 2;
}

void check_stages(const Pipeline& pipeline) {
  VkShaderStageFlags present = 0;
  for (const PipelineStage& stage : pipeline.stages) present |= stage.stage;
  if (pipeline.kind == VK_PIPELINE_BIND_POINT_COMPUTE && present != VK_SHADER_STAGE_COMPUTE_BIT) {
    fail("a compute pipeline needs a compute shader and no other");
  }
  if (pipeline.kind != VK_PIPELINE_BIND_POINT_GRAPHICS) return;
  if (!(present & VK_SHADER_STAGE_VERTEX_BIT) || (present & ~VK_SHADER_STAGE_ALL_GRAPHICS)) {
    fail("a graphics pipeline needs a vertex shader, and takes no compute or ray tracing shader");
  }
  if (!(present & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) !=
      !(present & VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT)) {
    fail("tessellation needs both a control and an evaluation shader");
  }
}

void check_draw(const Script& script, const Draw& draw) {
  const GraphicsState& state = script.pipelines[draw.pipeline].graphics;
  const auto check_end = [](std::uint64_t first, std::uint64_t count, const Buffer& buffer, std::uint64_t available) {
    if (first + count > available) fail("the draw reads past the end of buffer " + quote(buffer.name));
  };
  if (draw.is_indexed) {
    if (!state.indices) fail("an indexed draw needs index data");
    check_end(0, draw.count, script.buffers[*state.indices], script.buffers[*state.indices].element_count());
  }
  for (const VertexInput& input : state.vertex_inputs) {
    const Buffer& buffer = script.buffers[input.buffer];
    const std::size_t first_end = input.offset + input.layout->extent_of(input.layout->fields.size());
    const std::size_t available = buffer.size < first_end ? 0 : (buffer.size - first_end) / input.stride + 1;
    if (input.rate == VK_VERTEX_INPUT_RATE_INSTANCE) {
      check_end(draw.first_instance, draw.instance_count, buffer, available);
    } else if (!draw.is_indexed) {
      check_end(draw.first, draw.count, buffer, available);
    }
  }
}

}  // namespace hone::script
