// AmberScript's commands and expectations.
#include "runtime/script/parse/amber.hpp"

namespace hone::script {
namespace {

constexpr float full_intensity = 255;

}  // namespace

std::optional<Action> AmberParser::action() {
  if (in_.accept("RUN")) return run_pipeline();
  if (in_.accept("EXPECT")) return expectation();
  if (in_.accept("COPY")) return copy();
  if (in_.accept("ADDRESS")) {
    const auto take_offset = [&] {
      in_.expect("IDX");
      return in_.integer();
    };
    WriteAddress write{buffers_.take(in_), take_offset()};
    in_.expect("OF");
    write.target = buffers_.take(in_);
    write.target_offset = take_offset();
    return write;
  }
  if (in_.accept("CLEAR")) return Clear{graphics_pipeline()};
  if (in_.accept("CLEAR_DEPTH")) return SetClearValue{.pipeline = graphics_pipeline(), .depth = in_.real()};
  if (in_.accept("CLEAR_STENCIL")) return SetClearValue{.pipeline = graphics_pipeline(), .stencil = in_.integer(255)};
  if (in_.accept("CLEAR_COLOR")) {
    SetClearValue set{graphics_pipeline()};
    for (float& component : set.color.emplace()) component = static_cast<float>(in_.integer(255)) / full_intensity;
    return set;
  }
  return std::nullopt;
}

void AmberParser::repeat() {
  const std::size_t start = script_.commands.size();
  const Repeat loop{in_.integer()};
  add_command(script_, in_.line(), loop);
  for (in_.end_line(); in_.block_continues(); in_.end_line()) {
    const std::uint32_t line = in_.line();
    std::optional<Action> command = action();
    if (!command) in_.unexpected("a command to repeat or END");
    add_command(script_, line, std::move(*command));
  }
  std::get<Repeat>(script_.commands[start].action).length = script_.commands.size() - start - 1;
}

Index AmberParser::graphics_pipeline() {
  const Index index = pipelines_.take(in_);
  if (script_.pipelines[index].kind != VK_PIPELINE_BIND_POINT_GRAPHICS) fail("only a graphics pipeline can be cleared");
  return index;
}

Action AmberParser::run_pipeline() {
  in_.accept("TIMED_EXECUTION");
  const Index pipeline = pipelines_.take(in_);
  const VkPipelineBindPoint kind = script_.pipelines[pipeline].kind;
  if (kind == VK_PIPELINE_BIND_POINT_COMPUTE) return Dispatch{pipeline, {in_.integer(), in_.integer(), in_.integer()}};
  if (kind == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR) return trace_rays(pipeline);
  if (in_.accept("DRAW_ARRAY")) return draw_array(pipeline);
  return draw_grid(pipeline,
                   in_.choice<bool>("DRAW_RECT, DRAW_GRID or DRAW_ARRAY", {{"DRAW_RECT", false}, {"DRAW_GRID", true}}));
}

Draw AmberParser::draw_grid(Index pipeline, bool has_cells) {
  in_.expect("POS");
  Grid grid{.x = in_.real(), .y = in_.real()};
  in_.expect("SIZE");
  grid.width = in_.real();
  grid.height = in_.real();
  convert_pixels_to_clip(grid, script_.pipelines[pipeline].graphics.size);
  if (!has_cells) return {pipeline, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP, grid};
  in_.expect("CELLS");
  grid.columns = in_.integer();
  grid.rows = in_.integer();
  const std::uint64_t cells = std::uint64_t{grid.columns} * grid.rows;
  if (cells == 0 || cells > max_grid_cells) fail("a grid has from 1 to " + std::to_string(max_grid_cells) + " cells");
  return {pipeline, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, grid};
}

Draw AmberParser::draw_array(Index pipeline) {
  Draw draw{pipeline};
  in_.expect("AS");
  in_.enumerant("VK_PRIMITIVE_TOPOLOGY_", draw.topology);
  bool has_count = false;
  while (!in_.at_line_end()) {
    if (in_.accept("INDEXED")) {
      draw.is_indexed = true;
      continue;
    }
    auto* setting = in_.choice<std::uint32_t*>("a draw's setting", {{"START_IDX", &draw.first},
                                                                    {"COUNT", &draw.count},
                                                                    {"START_INSTANCE", &draw.first_instance},
                                                                    {"INSTANCE_COUNT", &draw.instance_count}});
    *setting = in_.integer();
    has_count |= setting == &draw.count;
  }
  if (!has_count) {
    const GraphicsState& state = script_.pipelines[pipeline].graphics;
    if (draw.is_indexed ? !state.indices : state.vertex_inputs.empty()) fail("a draw without data needs a COUNT");
    const std::size_t available =
        draw.is_indexed ? script_.buffers[*state.indices].element_count()
                        : script_.buffers[state.vertex_inputs[0].buffer].size / state.vertex_inputs[0].stride;
    draw.count = available > draw.first ? available - draw.first : 0;
  }
  check_draw(script_, draw);
  return draw;
}

Copy AmberParser::copy() {
  Copy copy{buffers_.take(in_)};
  in_.expect("TO");
  copy.to = buffers_.take(in_);
  const Buffer& from = script_.buffers[copy.from];
  Buffer& to = script_.buffers[copy.to];
  if (copy.from == copy.to) fail("a buffer cannot be copied to itself");
  if (to.size == 0 && to.layout->stride == from.layout->stride &&
      to.layout->has_stencil_plane == from.layout->has_stencil_plane) {
    to.size = from.size;
    to.image.type = from.image.type;
    to.image.has_layers = from.image.has_layers;
    to.image.extent = from.image.extent;
  }
  return copy;
}

Action AmberParser::expectation() {
  const Index buffer = buffers_.take(in_);
  if (!in_.accept("IDX")) {
    const auto distance =
        in_.choice<Distance>("IDX or a comparison of buffers", {{"EQ_BUFFER", Distance::exact},
                                                                {"RMSE_BUFFER", Distance::root_mean_square},
                                                                {"EQ_HISTOGRAM_EMD_BUFFER", Distance::histogram}});
    ExpectBuffers expect{buffer, buffers_.take(in_), distance};
    if (distance != Distance::exact) {
      in_.expect("TOLERANCE");
      expect.tolerance = static_cast<double>(in_.number());
    }
    return expect;
  }
  const std::uint32_t offset = in_.integer();
  if (in_.at_number()) return expect_pixels(buffer, offset);

  ExpectValues expect{{buffer, script_.buffers[buffer].layout, offset}};
  if (in_.accept("TOLERANCE")) expect.tolerances = in_.tolerances();
  expect.comparison = in_.choice<Comparison>("a comparison", {{"EQ", Comparison::equal},
                                                              {"NE", Comparison::not_equal},
                                                              {"LT", Comparison::less},
                                                              {"LE", Comparison::less_or_equal},
                                                              {"GT", Comparison::greater},
                                                              {"GE", Comparison::greater_or_equal}});
  if (!expect.tolerances.empty() && expect.comparison != Comparison::equal) fail("TOLERANCE goes only with EQ");
  expect.range.values = in_.values(*expect.range.layout);
  return expect;
}

ExpectPixels AmberParser::expect_pixels(Index buffer, std::uint32_t x) {
  ExpectPixels expect{.buffer = buffer, .x = x, .y = in_.integer(), .scale = full_intensity};
  in_.expect("SIZE");
  expect.width = in_.integer();
  expect.height = in_.integer();
  expect.color.resize(in_.choice<std::size_t>("EQ_RGB or EQ_RGBA", {{"EQ_RGB", 3}, {"EQ_RGBA", 4}}));
  for (double& component : expect.color) component = in_.integer(255);
  if (in_.accept("TOLERANCE")) expect.tolerances = in_.tolerances();
  return expect;
}

}  // namespace hone::script
