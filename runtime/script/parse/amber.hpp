// The AmberScript parser. Each group of its methods is in the file named above the group.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/script/parse/building.hpp"

namespace hone::script {

// The declared names of one kind of thing.
class Names {
 public:
  explicit Names(const char* kind) : kind_(kind) {}

  // Fails if the name is taken.
  void declare(std::string_view name, Index index);
  [[nodiscard]] std::optional<Index> find(std::string_view name) const;
  // Reads a name, which must have been declared.
  Index take(Scanner& in) const;

 private:
  std::string kind_;
  std::map<std::string_view, Index> indices_;
};

class AmberParser {
 public:
  AmberParser(Scanner& in, const FileReader& read_file) : in_(in), read_file_(read_file) {}

  Script run() &&;

 private:
  struct StructType {
    SharedLayout std140;
    SharedLayout std430;
  };
  // The names that belong to one ray tracing pipeline.
  struct GroupNames {
    std::vector<std::string_view> own;
    std::vector<std::string_view> linked;  // of its libraries
    std::map<std::string_view, std::vector<std::string_view>> tables;
  };

  // amber.cpp
  void statement();
  void shader();
  void shader_source(Shader& shader, bool is_hex);
  std::string_view take_text_block();
  void count_loaded(std::size_t bytes);
  std::string load_file(const std::string& name);
  void sampler();
  bool on_or_off();

  // amber_buffers.cpp
  void struct_type();
  SharedLayout data_type(std::string_view name, Packing packing, std::optional<std::uint32_t> matrix_stride = {});
  void buffer(bool is_image);
  bool image_option(Buffer& buffer, VkExtent3D& extent);
  void initializer(Buffer& buffer);
  void file_initializer(Buffer& buffer);

  // amber_pipelines.cpp
  void pipeline(bool is_derived);
  void pipeline_statement(Pipeline& pipeline);
  void attach(Pipeline& pipeline);
  PipelineStage& attached_stage(Pipeline& pipeline);
  void shader_optimization(PipelineStage& stage);
  void subgroup(PipelineStage& stage);
  void bind(Pipeline& pipeline);
  void bind_buffers(Pipeline& pipeline, const std::vector<Index>& buffers);
  void bind_descriptors(Pipeline& pipeline, std::vector<Binding> elements);

  // amber_graphics.cpp
  bool graphics_statement(GraphicsState& state);
  bool bind_attachment(GraphicsState& state, Index buffer);
  void vertex_data(GraphicsState& state);
  void depth(GraphicsState& state);
  void stencil(VkPipelineDepthStencilStateCreateInfo& state);
  void blend(VkPipelineColorBlendAttachmentState& state);
  void finish_attachments(GraphicsState& state);

  // amber_ray_tracing.cpp
  void acceleration_structure();
  Geometry geometry();
  Instance instance(bool has_block);
  std::uint32_t flags(std::string_view prefix);
  bool ray_tracing_statement(Pipeline& pipeline);
  void shader_group(Pipeline& pipeline);
  void use_library(Pipeline& pipeline);
  TraceRays trace_rays(Index pipeline);

  // amber_commands.cpp
  std::optional<Action> action();
  void repeat();
  Action run_pipeline();
  Draw draw_grid(Index pipeline, bool has_cells);
  Draw draw_array(Index pipeline);
  Index graphics_pipeline();
  Copy copy();
  Action expectation();
  ExpectPixels expect_pixels(Index buffer, std::uint32_t x);

  Scanner& in_;
  const FileReader& read_file_;
  Script script_;
  std::vector<StructType> struct_types_;
  std::vector<std::string_view> virtual_files_;
  std::vector<GroupNames> group_names_;  // by pipeline
  std::size_t ray_tracing_runs_ = 0;
  std::size_t loaded_bytes_ = 0;
  Names shaders_{"shader"};
  Names buffers_{"buffer"};
  Names samplers_{"sampler"};
  Names structs_{"struct"};
  Names files_{"virtual file"};
  Names structures_{"acceleration structure"};
  Names pipelines_{"pipeline"};
};

}  // namespace hone::script
