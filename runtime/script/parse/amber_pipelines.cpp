// What all of AmberScript's pipelines have: shaders and descriptors.
#include <algorithm>
#include <bit>

#include "runtime/script/parse/amber.hpp"

namespace hone::script {

void AmberParser::pipeline(bool is_derived) {
  Pipeline pipeline;
  if (!is_derived) {
    pipeline.kind = in_.choice<VkPipelineBindPoint>("compute, graphics or raytracing",
                                                    {{"compute", VK_PIPELINE_BIND_POINT_COMPUTE},
                                                     {"graphics", VK_PIPELINE_BIND_POINT_GRAPHICS},
                                                     {"raytracing", VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR},
                                                     {"ray_tracing", VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR}});
  }
  const std::string_view name = in_.take("the pipeline's name");
  group_names_.emplace_back();
  if (is_derived) {
    in_.expect("FROM");
    const Index parent = pipelines_.take(in_);
    pipeline = script_.pipelines[parent];
    group_names_.back() = group_names_[parent];
  }
  for (in_.end_line(); in_.block_continues(); in_.end_line()) pipeline_statement(pipeline);
  check_stages(pipeline);
  if (pipeline.kind == VK_PIPELINE_BIND_POINT_GRAPHICS) finish_attachments(pipeline.graphics);
  pipelines_.declare(name, append(script_.pipelines, std::move(pipeline), "pipelines"));
}

void AmberParser::pipeline_statement(Pipeline& pipeline) {
  if (in_.accept("ATTACH")) return attach(pipeline);
  if (in_.accept("BIND")) return bind(pipeline);
  if (in_.accept("SHADER_OPTIMIZATION")) return shader_optimization(attached_stage(pipeline));
  if (in_.accept("SUBGROUP")) return subgroup(attached_stage(pipeline));
  if (graphics_statement(pipeline.graphics)) return;
  if (pipeline.kind == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR && ray_tracing_statement(pipeline)) return;
  in_.unexpected("a pipeline's setting or END");
}

void AmberParser::attach(Pipeline& pipeline) {
  if (pipeline.kind == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR)
    fail("a ray tracing pipeline takes SHADER_GROUP, not ATTACH");
  PipelineStage stage{.shader = shaders_.take(in_)};
  const StageInfo* kind = script_.shaders[stage.shader].stage;
  if (in_.accept("TYPE")) kind = find_stage(in_.take("a shader stage"));
  if (!kind) fail("attaching a multi shader needs TYPE and a shader stage");
  stage.stage = bit_of(*kind);
  if (in_.accept("ENTRY_POINT")) stage.entry_point = in_.take("an entry point");
  while (in_.accept("SPECIALIZE")) {
    const std::uint32_t id = in_.integer();
    in_.expect("AS");
    const SharedLayout type = data_type(in_.take("a data type"), Packing::std430);
    if (type->fields.size() != 1) fail("a specialization constant must be a scalar");
    std::erase_if(stage.constants, [&](const SpecializationConstant& old) { return old.id == id; });
    append(stage.constants, {id, type->fields[0].bits / 8U, encode(type->fields[0], in_.number())}, "specializations");
  }
  std::erase_if(pipeline.stages, [&](const PipelineStage& old) { return old.stage == stage.stage; });
  pipeline.stages.push_back(std::move(stage));
}

PipelineStage& AmberParser::attached_stage(Pipeline& pipeline) {
  const std::string& name = script_.shaders[shaders_.take(in_)].name;
  for (PipelineStage& stage : pipeline.stages) {
    if (script_.shaders[stage.shader].name == name) return stage;
  }
  fail("shader " + quote(name) + " is not attached");
}

// The list is of spirv-opt's passes. Hone takes their place, except for the one that changes what a shader does.
void AmberParser::shader_optimization(PipelineStage& stage) {
  while (in_.block_continues()) {
    if (in_.take({}) != "--graphics-robust-access" || script_.shaders[stage.shader].clamps_indices) continue;
    Shader clamped = script_.shaders[stage.shader];
    count_loaded(clamped.source.size());
    clamped.clamps_indices = true;
    stage.shader = append(script_.shaders, std::move(clamped), "shaders");
  }
}

void AmberParser::subgroup(PipelineStage& stage) {
  while (in_.block_continues()) {
    if (!in_.accept("REQUIRED_SIZE")) {
      const auto flag = in_.choice<VkPipelineShaderStageCreateFlags>(
          "a subgroup setting or END",
          {{"FULLY_POPULATED", VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT},
           {"VARYING_SIZE", VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT}});
      stage.flags = on_or_off() ? stage.flags | flag : stage.flags & ~flag;
    } else if (in_.at_number()) {
      stage.subgroup_size = in_.integer();
      if (!std::has_single_bit(stage.subgroup_size)) fail("a subgroup's size must be a power of two");
    } else {
      stage.subgroup_size =
          in_.choice<std::uint32_t>("a size, MIN or MAX", {{"MIN", smallest_subgroup}, {"MAX", largest_subgroup}});
    }
  }
}

void AmberParser::bind(Pipeline& pipeline) {
  const auto take_names = [&](const Names& names, bool is_array, std::string_view next_word) {
    std::vector<Index> indices;
    do {
      append(indices, names.take(in_), "array elements");
    } while (is_array && in_.peek() != next_word);
    return indices;
  };
  const bool is_array = in_.peek().ends_with("_ARRAY");
  if (in_.accept("BUFFER") || in_.accept("BUFFER_ARRAY"))
    return bind_buffers(pipeline, take_names(buffers_, is_array, "AS"));

  std::vector<Binding> elements;
  if (in_.accept("SAMPLER") || in_.accept("SAMPLER_ARRAY")) {
    for (const Index sampler : take_names(samplers_, is_array, "DESCRIPTOR_SET")) {
      elements.push_back({.type = VK_DESCRIPTOR_TYPE_SAMPLER, .sampler = sampler});
    }
  } else if (in_.accept("ACCELERATION_STRUCTURE")) {
    elements.push_back({.type = VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, .structure = structures_.take(in_)});
    if (!script_.structures[*elements[0].structure].is_top_level) fail("only a top-level structure can be bound");
  } else {
    in_.unexpected("BUFFER, SAMPLER or ACCELERATION_STRUCTURE");
  }
  bind_descriptors(pipeline, std::move(elements));
}

void AmberParser::bind_buffers(Pipeline& pipeline, const std::vector<Index>& buffers) {
  in_.expect("AS");
  if (buffers.size() == 1) {
    if (bind_attachment(pipeline.graphics, buffers[0])) return;
    if (in_.accept("push_constant")) {
      pipeline.push_constants = buffers[0];
      return;
    }
  }
  Binding element{.type = in_.choice<VkDescriptorType>(
                      "a kind of binding", {{"uniform", VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER},
                                            {"storage", VK_DESCRIPTOR_TYPE_STORAGE_BUFFER},
                                            {"uniform_dynamic", VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC},
                                            {"storage_dynamic", VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC},
                                            {"uniform_texel_buffer", VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER},
                                            {"storage_texel_buffer", VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER},
                                            {"storage_image", VK_DESCRIPTOR_TYPE_STORAGE_IMAGE},
                                            {"input_attachment", VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT},
                                            {"sampled_image", VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE},
                                            {"combined_image_sampler", VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}})};
  if (element.type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) {
    in_.expect("SAMPLER");
    element.sampler = samplers_.take(in_);
  }
  if (element.type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT) {
    in_.expect("INDEX");
    element.input_attachment = in_.integer(highest_location);
  }
  std::vector<Binding> elements(buffers.size(), element);
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    elements[i].input_attachment += i;
    elements[i].buffer = buffers[i];
    script_.buffers[buffers[i]].image.usage |= image_usage_of(element.type);
    script_.buffers[buffers[i]].texel_usage |= texel_usage_of(element.type);
  }
  bind_descriptors(pipeline, std::move(elements));
}

void AmberParser::bind_descriptors(Pipeline& pipeline, std::vector<Binding> elements) {
  in_.expect("DESCRIPTOR_SET");
  const std::uint32_t set = in_.integer();
  in_.expect("BINDING");
  const std::uint32_t binding = in_.integer(highest_binding);
  while (!in_.at_line_end()) {
    if (in_.accept("BASE_MIP_LEVEL")) {
      const std::uint32_t level = in_.integer();
      for (Binding& element : elements) element.mip_level = level;
    } else if (in_.accept("OFFSET")) {
      for (Binding& element : elements) element.dynamic_offset = in_.integer();
    } else if (in_.accept("DESCRIPTOR_OFFSET")) {
      for (Binding& element : elements) element.offset = in_.integer();
    } else if (in_.accept("DESCRIPTOR_RANGE")) {
      for (Binding& element : elements) element.range = in_.accept("-1") ? VK_WHOLE_SIZE : in_.integer();
    } else {
      in_.unexpected("a binding's setting");
    }
  }
  std::erase_if(pipeline.bindings, [&](const Binding& old) { return old.set == set && old.binding == binding; });
  for (Binding& element : elements) {
    element.set = set;
    element.binding = binding;
    append(pipeline.bindings, element, "bindings");
  }
}

}  // namespace hone::script
