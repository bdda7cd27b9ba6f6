// The VkScript parser. A script there has one changing state, which becomes a pipeline at each draw or dispatch.
#include <algorithm>
#include <cmath>

#include "runtime/script/parse/building.hpp"
#include "runtime/script/parse/vkscript_state.hpp"

namespace hone::script {
namespace {

constexpr Index framebuffer = 0;
// Has the attachments alone.
constexpr Index clearing_pipeline = 0;

class VkScriptParser {
 public:
  explicit VkScriptParser(Scanner& in) : in_(in) {}

  Script run() && {
    script_.buffers.push_back({"framebuffer", format_layout(default_color_format)});
    script_.pipelines.push_back({.kind = VK_PIPELINE_BIND_POINT_GRAPHICS});
    state_.colors = {{framebuffer}};
    // Text before the first section is a comment.
    if (!at_section()) skip_section();
    while (in_.find_word()) section();

    size_attachments();
    script_.pipelines[clearing_pipeline].graphics = state_;
    for (const Scanner& lines : test_sections_) {
      for (in_ = lines; in_.find_word(); in_.end_line()) test_line();
    }
    // A buffer is bound from the start, wherever the script first mentions it.
    for (Pipeline& pipeline : script_.pipelines) {
      pipeline.bindings = bindings_;
      pipeline.push_constants = push_constants_;
    }
    return std::move(script_);
  }

 private:
  bool at_section() { return in_.peek().starts_with('['); }
  bool section_continues() { return in_.find_word() && !at_section(); }

  void skip_section() {
    while (!in_.at_line_end()) in_.take({});
    in_.take_lines(is_vkscript_section);
  }

  void section() {
    std::string header;
    while (!in_.at_line_end()) header.append(header.empty() ? "" : " ").append(in_.take({}));
    if (header == "[comment]") return skip_section();
    if (header == "[vertex data]") return vertex_data();
    if (header == "[indices]") return indices();
    if (header == "[test]") {
      append(test_sections_, in_.split_off_lines(is_vkscript_section), "[test] sections");
      return;
    }
    if (header != "[require]") return shader(header);
    for (; section_continues(); in_.end_line()) requirement();
  }

  void shader(const std::string& header) {
    const std::size_t keyword = std::min(header.find(" shader"), header.size());
    std::string name = header.substr(1, keyword - 1);
    std::ranges::replace(name, ' ', '_');
    Shader shader{.name = name, .line = in_.line(), .stage = find_stage(name)};
    const std::string_view form = std::string_view(header).substr(keyword);
    const bool is_passthrough = header == "[vertex shader passthrough]";
    if (form == " shader spirv]") shader.language = Language::assembly;
    if (form == " shader spirv hex]") shader.language = Language::binary;
    if (!shader.stage || (shader.language == Language::glsl && form != " shader]" && !is_passthrough)) {
      fail("unknown section " + quote(header));
    }
    if (std::ranges::count(stages_, bit_of(*shader.stage), &PipelineStage::stage)) fail("a second " + name + " shader");
    const std::string_view text = in_.take_lines(is_vkscript_section);
    shader.source = shader.language == Language::binary ? decode_hex(text)
                                                        : std::string(is_passthrough ? passthrough_source : text);
    shader.is_passthrough = is_passthrough;
    stages_.push_back({static_cast<Index>(script_.shaders.size()), bit_of(*shader.stage)});
    script_.shaders.push_back(std::move(shader));
  }

  void requirement() {
    if (in_.accept("framebuffer")) {
      script_.buffers[framebuffer].layout = take_format(in_);
      if (script_.buffers[framebuffer].layout->aspects() != VK_IMAGE_ASPECT_COLOR_BIT) fail("not a colour format");
    } else if (in_.accept("depthstencil")) {
      state_.depth_stencil = Attachment{append(script_.buffers, {"depthstencil", take_format(in_)}, "buffers")};
      if (script_.buffers.back().layout->aspects() == VK_IMAGE_ASPECT_COLOR_BIT) fail("not a depth or stencil format");
    } else if (in_.accept("fbsize")) {
      state_.size = {in_.integer(), in_.integer()};
    } else if (in_.accept("fence_timeout")) {
      in_.integer();  // the runner's own time limit takes its place
    } else {
      append(script_.requirements, std::string(in_.take({})), "requirements");
    }
    size_attachments();
  }

  void size_attachments() {
    const auto size = [&](Index buffer, VkImageUsageFlags usage) {
      set_extent(script_.buffers[buffer], {state_.size.width, state_.size.height, 1});
      script_.buffers[buffer].image.usage = usage;
    };
    size(framebuffer, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    if (state_.depth_stencil) size(state_.depth_stencil->buffer, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
  }

  void vertex_data() {
    if (!state_.vertex_inputs.empty()) fail("a second [vertex data] section");
    if (!section_continues()) return;
    while (!in_.at_line_end()) {
      const std::string_view column = in_.take({});
      const std::size_t slash = column.find('/');
      if (slash == column.npos) fail("expected LOCATION/FORMAT, found " + quote(column));
      const SharedLayout layout = vertex_column_layout(column.substr(slash + 1));
      state_.vertex_inputs.push_back({.buffer = append(script_.buffers, {std::string(column), layout}, "buffers"),
                                      .location = Scanner(column.substr(0, slash)).integer(highest_location),
                                      .layout = layout,
                                      .stride = layout->stride});
    }
    for (; section_continues(); in_.end_line()) {
      for (const VertexInput& column : state_.vertex_inputs) append_element(script_.buffers[column.buffer]);
    }
  }

  void indices() {
    state_.indices = append(script_.buffers, {"indices", format_layout("R32_UINT")}, "buffers");
    while (section_continues()) append_element(script_.buffers.back());
  }

  void append_element(Buffer& buffer) {
    for (const Field& field : buffer.layout->fields) buffer.values.push_back(encode(field, in_.number()));
    resize(buffer, static_cast<double>(buffer.size) + buffer.layout->stride);
  }

  void test_line() {
    const std::uint32_t line = in_.line();
    if (std::optional<Action> action = test_action()) add_command(script_, line, std::move(*action));
  }

  // Nothing, for a line that only changes the state.
  std::optional<Action> test_action() {
    if (in_.accept("draw")) return in_.accept("rect") ? draw_rect() : draw_arrays();
    if (in_.accept("clear")) return clear();
    if (in_.accept("ssbo")) return storage_buffer();
    if (in_.accept("uniform")) return uniform();
    if (in_.accept("probe")) return in_.accept("ssbo") ? Action(probe_values()) : probe_pixels(false);
    if (in_.accept("relative")) {
      in_.expect("probe");
      return probe_pixels(true);
    }
    if (in_.accept("tolerance")) {
      tolerances_ = in_.tolerances();
      return std::nullopt;
    }
    if (in_.accept("patch")) {
      in_.expect("parameter");
      in_.expect("vertices");
      state_.patch_control_points = in_.integer();
    } else if (!take_pipeline_setting(in_, state_)) {
      std::string stage(in_.take({}));
      if (stage == "compute" && in_.peek() != "entrypoint") {
        return Dispatch{pipeline(VK_PIPELINE_BIND_POINT_COMPUTE), {in_.integer(), in_.integer(), in_.integer()}};
      }
      if (stage == "tessellation") stage.append("_").append(in_.take("control or evaluation"));
      entry_point(stage);
    }
    current_pipelines_ = {};
    return std::nullopt;
  }

  void entry_point(const std::string& stage_name) {
    const StageInfo* kind = find_stage(stage_name);
    if (!kind) fail("unknown command " + quote(stage_name));
    in_.expect("entrypoint");
    const auto stage = std::ranges::find(stages_, bit_of(*kind), &PipelineStage::stage);
    if (stage == stages_.end()) fail("there is no " + stage_name + " shader");
    stage->entry_point = in_.take("an entry point");
  }

  Index pipeline(VkPipelineBindPoint kind) {
    std::optional<Index>& current = current_pipelines_[kind];
    if (current) return *current;
    Pipeline pipeline{.kind = kind, .stages = stages_, .graphics = state_};
    std::erase_if(pipeline.stages, [&](const PipelineStage& stage) {
      return (stage.stage == VK_SHADER_STAGE_COMPUTE_BIT) != (kind == VK_PIPELINE_BIND_POINT_COMPUTE);
    });
    check_stages(pipeline);
    current = append(script_.pipelines, std::move(pipeline), "pipelines");
    return *current;
  }

  Draw draw_rect() {
    bool is_in_pixels = in_.accept("ortho");
    const bool is_patch = in_.accept("patch");
    is_in_pixels |= in_.accept("ortho");
    Grid grid{in_.real(), in_.real(), in_.real(), in_.real()};
    if (is_in_pixels) convert_pixels_to_clip(grid, state_.size);
    return {pipeline(VK_PIPELINE_BIND_POINT_GRAPHICS),
            is_patch ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP, grid};
  }

  Draw draw_arrays() {
    if (!in_.accept("arrays")) in_.unexpected("rect or arrays");
    Draw draw{.pipeline = pipeline(VK_PIPELINE_BIND_POINT_GRAPHICS), .is_indexed = in_.accept("indexed")};
    const bool is_instanced = in_.accept("instanced");
    draw.is_indexed |= in_.accept("indexed");
    in_.enumerant("VK_PRIMITIVE_TOPOLOGY_", draw.topology);
    draw.first = in_.integer();
    draw.count = in_.integer();
    if (is_instanced && !in_.at_line_end()) draw.instance_count = in_.integer();
    check_draw(script_, draw);
    return draw;
  }

  Action clear() {
    if (in_.accept("color"))
      return SetClearValue{clearing_pipeline, {{in_.real(), in_.real(), in_.real(), in_.real()}}};
    if (in_.accept("depth")) return SetClearValue{.pipeline = clearing_pipeline, .depth = in_.real()};
    if (in_.accept("stencil")) return SetClearValue{.pipeline = clearing_pipeline, .stencil = in_.integer()};
    return Clear{clearing_pipeline};
  }

  // Reads "BINDING" or "SET:BINDING". Without a type, any buffer that is already there will do.
  Index bound_buffer(std::optional<VkDescriptorType> type) {
    const std::string_view word = in_.take("a binding");
    Scanner numbers(word, ":");
    const std::uint32_t set = word.find(':') == word.npos ? 0 : numbers.integer();
    const std::uint32_t binding = numbers.integer(highest_binding);
    numbers.end_line();
    for (const Binding& old : bindings_) {
      if (old.set != set || old.binding != binding) continue;
      if (type && old.type != type) fail("binding " + quote(word) + " is used as both a uniform and a storage buffer");
      return *old.buffer;
    }
    if (!type) fail("there is no buffer at binding " + quote(word));
    bindings_.push_back({set, binding, *type, add_byte_buffer("binding " + std::string(word))});
    return *bindings_.back().buffer;
  }

  Index add_byte_buffer(std::string name) {
    return append(script_.buffers, {std::move(name), format_layout("R8_UINT")}, "buffers");
  }

  void reserve(Index index, double bytes) {
    Buffer& buffer = script_.buffers[index];
    resize(buffer, std::max(static_cast<double>(buffer.size), bytes));
  }

  Write write(Index buffer, Packing packing) {
    ValueRange range{.buffer = buffer, .layout = take_glsl_type(in_, packing), .offset = in_.integer()};
    range.values = in_.values(*range.layout);
    if (range.values.size() % range.layout->fields.size() != 0)
      fail("the values do not fill a whole " + range.layout->name);
    reserve(buffer, static_cast<double>(range.offset + range.layout->offset_at(range.values.size())));
    return {std::move(range)};
  }

  std::optional<Action> storage_buffer() {
    const Index buffer = bound_buffer(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
    if (in_.accept("subdata")) return write(buffer, Packing::std430);
    reserve(buffer, in_.integer());
    return std::nullopt;
  }

  Write uniform() {
    if (in_.accept("ubo")) return write(bound_buffer(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER), Packing::std140);
    if (!push_constants_) push_constants_ = add_byte_buffer("push constants");
    return write(*push_constants_, Packing::std430);
  }

  ExpectValues probe_values() {
    const SharedLayout layout = take_glsl_type(in_, Packing::std430);
    ExpectValues expect{{bound_buffer(std::nullopt), layout, in_.integer()}};
    if (in_.accept("~=")) {
      expect.tolerances = tolerances_;
    } else {
      expect.comparison = in_.choice<Comparison>("a comparison", {{"==", Comparison::equal},
                                                                  {"!=", Comparison::not_equal},
                                                                  {"<", Comparison::less},
                                                                  {"<=", Comparison::less_or_equal},
                                                                  {">", Comparison::greater},
                                                                  {">=", Comparison::greater_or_equal}});
    }
    expect.range.values = in_.values(*layout);
    return expect;
  }

  ExpectPixels probe_pixels(bool is_relative) {
    const auto coordinate = [&](std::uint32_t size) {
      const float pixels = in_.real() * (is_relative ? static_cast<float>(size) : 1);
      if (!(pixels >= 0 && pixels <= max_buffer_bytes)) fail("the probe is outside the framebuffer");
      return static_cast<std::uint32_t>(pixels);
    };
    ExpectPixels expect{.buffer = framebuffer, .tolerances = tolerances_};
    const bool is_all = in_.accept("all");
    const bool is_rect = !is_all && in_.accept("rect");
    expect.color.resize(in_.choice<std::size_t>("rgb or rgba", {{"rgb", 3}, {"rgba", 4}}));
    if (is_all) {
      expect.width = state_.size.width;
      expect.height = state_.size.height;
    } else {
      expect.x = coordinate(state_.size.width);
      expect.y = coordinate(state_.size.height);
    }
    if (is_rect) {
      expect.width = coordinate(state_.size.width);
      expect.height = coordinate(state_.size.height);
    }
    for (double& component : expect.color) component = static_cast<double>(in_.number());
    return expect;
  }

  Scanner& in_;
  std::vector<Scanner> test_sections_;  // read last, as they use what all the others declare
  Script script_;
  GraphicsState state_;
  std::vector<PipelineStage> stages_;
  std::vector<Binding> bindings_;
  std::optional<Index> push_constants_;
  std::vector<Tolerance> tolerances_;
  std::array<std::optional<Index>, 2> current_pipelines_;  // by bind point; empty after a change of state
};

}  // namespace

// GLSL may start a line with an attribute, such as [[unroll]], or with an index.
bool is_vkscript_section(std::string_view line) {
  const std::size_t start = line.find_first_not_of(" \t");
  if (start == line.npos || line[start] != '[') return false;
  const std::size_t end = line.find_first_not_of("abcdefghijklmnopqrstuvwxyz ", start + 1);
  return end != line.npos && end > start + 4 && line[end] == ']' && Scanner(line.substr(end + 1)).at_line_end();
}

Script parse_vkscript(Scanner& in) { return VkScriptParser(in).run(); }

}  // namespace hone::script
