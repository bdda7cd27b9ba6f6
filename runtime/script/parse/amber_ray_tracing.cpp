// AmberScript's acceleration structures, shader groups and binding tables.
#include <algorithm>
#include <unordered_map>

#include "runtime/script/parse/amber.hpp"

namespace hone::script {

void AmberParser::acceleration_structure() {
  AccelerationStructure structure{
      .is_top_level = in_.choice<bool>("TOP_LEVEL or BOTTOM_LEVEL", {{"TOP_LEVEL", true}, {"BOTTOM_LEVEL", false}})};
  const std::string_view name = in_.take("the structure's name");
  while (in_.block_continues()) {
    if (!structure.is_top_level) {
      in_.expect("GEOMETRY");
      structure.geometries.push_back(geometry());
      if (structure.geometries.back().is_boxes != structure.geometries.front().is_boxes) {
        fail("one structure cannot have both triangles and boxes");
      }
    } else if (in_.accept("BLAS_INSTANCE")) {
      in_.expect("USE");
      structure.instances.push_back(instance(false));
    } else {
      in_.expect("BOTTOM_LEVEL_INSTANCE");
      structure.instances.push_back(instance(true));
    }
  }
  structures_.declare(name, append(script_.structures, std::move(structure), "acceleration structures"));
}

Geometry AmberParser::geometry() {
  Geometry geometry{.is_boxes = in_.choice<bool>("TRIANGLES or AABBS", {{"TRIANGLES", false}, {"AABBS", true}})};
  while (in_.block_continues()) {
    if (in_.accept("FLAGS")) {
      geometry.flags = flags("VK_GEOMETRY_");
    } else {
      geometry.coordinates.push_back(in_.real());
    }
  }
  if (geometry.coordinates.empty() || geometry.coordinates.size() % (geometry.is_boxes ? 6 : 9) != 0) {
    fail("a triangle takes 9 coordinates and a box 6");
  }
  return geometry;
}

Instance AmberParser::instance(bool has_block) {
  constexpr std::uint32_t largest_24_bits = (1 << 24) - 1;
  Instance instance{structures_.take(in_), {.transform = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}, .mask = 0xff}};
  if (script_.structures[instance.structure].is_top_level) fail("an instance needs a bottom-level structure");
  VkAccelerationStructureInstanceKHR& placement = instance.placement;
  while (has_block && in_.block_continues()) {
    if (in_.accept("INDEX")) {
      placement.instanceCustomIndex = in_.integer(largest_24_bits);
    } else if (in_.accept("OFFSET")) {
      placement.instanceShaderBindingTableRecordOffset = in_.integer(largest_24_bits);
    } else if (in_.accept("MASK")) {
      placement.mask = in_.integer(0xff);
    } else if (in_.accept("FLAGS")) {
      placement.flags = flags("VK_GEOMETRY_INSTANCE_");
    } else if (in_.accept("TRANSFORM")) {
      for (std::size_t i = 0; i < 12; ++i) {
        in_.find_word();
        placement.transform.matrix[i / 4][i % 4] = in_.real();
      }
      in_.find_word();
      in_.expect("END");
    } else {
      in_.unexpected("an instance's setting or END");
    }
  }
  return instance;
}

// Flags fill the rest of the line, or else the lines up to END.
std::uint32_t AmberParser::flags(std::string_view prefix) {
  std::uint32_t bits = 0;
  for (const bool is_block = in_.at_line_end(); is_block ? in_.block_continues() : !in_.at_line_end();) {
    bits |= in_.at_number() ? in_.integer() : in_.take_enumerant(prefix);
  }
  return bits;
}

bool AmberParser::ray_tracing_statement(Pipeline& pipeline) {
  RayTracingState& state = pipeline.ray_tracing;
  if (in_.accept("SHADER_GROUP")) {
    shader_group(pipeline);
  } else if (in_.accept("SHADER_BINDING_TABLE")) {
    auto& tables = group_names_.back().tables;
    std::vector<std::string_view>& table = tables[in_.take("the table's name")];
    table.clear();
    while (in_.block_continues()) append(table, in_.take({}), "binding table entries");
    std::size_t entries = tables.size();
    for (const auto& [name, groups] : tables) entries += groups.size();
    check_count(entries, "binding table entries");
  } else if (in_.accept("USE_LIBRARY")) {
    use_library(pipeline);
  } else if (in_.accept("FLAGS")) {
    const bool is_block = in_.at_line_end();
    in_.find_word();
    in_.expect("LIBRARY");
    if (is_block && in_.block_continues()) in_.unexpected("END");
    state.is_library = true;
  } else if (in_.accept("MAX_RAY_PAYLOAD_SIZE")) {
    state.max_payload_size = in_.integer();
  } else if (in_.accept("MAX_RAY_HIT_ATTRIBUTE_SIZE")) {
    state.max_attribute_size = in_.integer();
  } else if (in_.accept("MAX_RAY_RECURSION_DEPTH")) {
    state.max_recursion_depth = in_.integer();
  } else {
    return false;
  }
  return true;
}

void AmberParser::shader_group(Pipeline& pipeline) {
  append(group_names_.back().own, in_.take("the group's name"), "shader groups");
  VkRayTracingShaderGroupCreateInfoKHR group{.sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
                                             .type = VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR,
                                             .generalShader = VK_SHADER_UNUSED_KHR,
                                             .closestHitShader = VK_SHADER_UNUSED_KHR,
                                             .anyHitShader = VK_SHADER_UNUSED_KHR,
                                             .intersectionShader = VK_SHADER_UNUSED_KHR};
  std::size_t count = 0;
  for (; !in_.at_line_end(); ++count) {
    const Index shader = shaders_.take(in_);
    const StageInfo* kind = script_.shaders[shader].stage;
    if (!kind || bit_of(*kind) < VK_SHADER_STAGE_RAYGEN_BIT_KHR) fail("a shader group takes only ray tracing shaders");
    std::uint32_t& slot = kind->stage == Stage::closest_hit    ? group.closestHitShader
                          : kind->stage == Stage::any_hit      ? group.anyHitShader
                          : kind->stage == Stage::intersection ? group.intersectionShader
                                                               : group.generalShader;
    if (slot != VK_SHADER_UNUSED_KHR) fail("a shader group takes one shader of each kind");
    slot = std::ranges::find(pipeline.stages, shader, &PipelineStage::shader) - pipeline.stages.begin();
    if (slot == pipeline.stages.size()) pipeline.stages.push_back({shader, bit_of(*kind)});
  }
  if (group.intersectionShader != VK_SHADER_UNUSED_KHR)
    group.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR;
  if (group.generalShader != VK_SHADER_UNUSED_KHR) {
    if (count > 1) fail("a ray generation, miss or callable shader is alone in its group");
    group.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR;
  }
  pipeline.ray_tracing.groups.push_back(group);
}

void AmberParser::use_library(Pipeline& pipeline) {
  do {
    const Index library = pipelines_.take(in_);
    if (!script_.pipelines[library].ray_tracing.is_library) fail("USE_LIBRARY needs a pipeline with FLAGS LIBRARY");
    append(pipeline.ray_tracing.libraries, library, "libraries");
    for (const auto* names : {&group_names_[library].own, &group_names_[library].linked}) {
      for (const std::string_view name : *names) append(group_names_.back().linked, name, "shader groups");
    }
  } while (!in_.at_line_end());
}

TraceRays AmberParser::trace_rays(Index pipeline) {
  if (script_.pipelines[pipeline].ray_tracing.is_library) fail("a library cannot be run");
  check_count(++ray_tracing_runs_, "ray tracing runs");
  const GroupNames& names = group_names_[pipeline];
  std::array<std::string_view, 4> chosen;
  while (!in_.at_number()) {
    std::string_view& name = chosen[in_.choice<std::size_t>("RAYGEN, MISS, HIT, CALL or a size",
                                                            {{"RAYGEN", 0}, {"MISS", 1}, {"HIT", 2}, {"CALL", 3}})];
    name = in_.take("a table's name");
    if (!names.tables.contains(name)) fail("unknown shader binding table " + quote(name));
  }

  std::unordered_map<std::string_view, std::uint32_t> group_numbers;
  std::uint32_t next_number = 0;
  for (const auto* groups : {&names.own, &names.linked}) {
    for (const std::string_view group : *groups) group_numbers.try_emplace(group, next_number++);
  }
  TraceRays trace{pipeline};
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    if (chosen[i].empty()) continue;
    for (const std::string_view group : names.tables.at(chosen[i])) {
      const auto found = group_numbers.find(group);
      if (found == group_numbers.end()) {
        fail("table " + quote(chosen[i]) + " has the unknown shader group " + quote(group));
      }
      trace.tables[i].push_back(found->second);
    }
  }
  if (trace.tables[0].empty()) fail("tracing rays needs a RAYGEN table with a group in it");
  trace.size = {in_.integer(), in_.integer(), in_.integer()};
  return trace;
}

}  // namespace hone::script
