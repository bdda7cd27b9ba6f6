#include "frontend/glsl/program_settings.hpp"

#include <glslang/build_info.h>

#include <map>
#include <stdexcept>

namespace hone::frontend {
namespace {

// The first flag of `flags` is named.
[[noreturn]] void refuse_as_too_new(std::string_view flags) {
  throw std::invalid_argument(std::string(flags.substr(0, flags.find(' '))) + " needs a newer glslang than the " +
                              std::to_string(GLSLANG_VERSION_MAJOR) + "." + std::to_string(GLSLANG_VERSION_MINOR) +
                              " that Hone was built with");
}

std::string_view flags_of(Switch which) { return switch_flags[static_cast<std::size_t>(which)]; }

// A member or an enumerant that older versions of glslang lack. Only in a template can its absence be tested.
#define HONE_IF_GLSLANG_HAS(expression, flags) \
  if constexpr (requires { expression; }) {    \
    expression;                                \
  } else {                                     \
    refuse_as_too_new(flags);                  \
  }

template <class Messages = EShMessages>
void add_message_flag(Switch which, unsigned& flags) {
  switch (which) {
    case Switch::cascading_errors: flags |= EShMsgCascadingErrors; break;
    case Switch::dump_built_ins: flags |= EShMsgBuiltinSymbolTable; break;
    case Switch::dump_tree: flags |= EShMsgAST; break;
    case Switch::enhanced_messages: flags |= EShMsgEnhanced; break;
    case Switch::hlsl_offsets: flags |= EShMsgHlslOffsets; break;
    case Switch::keep_uncalled: flags |= EShMsgKeepUncalled; break;
    case Switch::relaxed_errors: flags |= EShMsgRelaxedErrors; break;
    case Switch::suppress_warnings: flags |= EShMsgSuppressWarnings; break;
    case Switch::absolute_paths: HONE_IF_GLSLANG_HAS(flags |= Messages::EShMsgAbsolutePath, flags_of(which)) break;
    case Switch::error_columns: HONE_IF_GLSLANG_HAS(flags |= Messages::EShMsgDisplayErrorColumn, flags_of(which)) break;
    case Switch::link_time_optimization:
      HONE_IF_GLSLANG_HAS(flags |= Messages::EShMsgLinkTimeOptimization, flags_of(which)) break;
    case Switch::relaxed_binding_limits:
      HONE_IF_GLSLANG_HAS(flags |= Messages::EShMsgRelaxSetBindingLimits, flags_of(which)) break;
    case Switch::validate_io: HONE_IF_GLSLANG_HAS(flags |= Messages::EShMsgValidateCrossStageIO, flags_of(which)) break;
    default: break;
  }
}

void set_newer_switch(auto& shader, Switch which) {
  if (which == Switch::no_link) {
    HONE_IF_GLSLANG_HAS(shader->setCompileOnly(), flags_of(which))
  } else if (which == Switch::bindings_per_resource_type) {
    HONE_IF_GLSLANG_HAS(shader->setBindingsPerResourceType(), flags_of(which))
  } else if (which == Switch::discard_is_terminate) {
    HONE_IF_GLSLANG_HAS(shader->setDiscardIsTerminate(true), flags_of(which))
  }
}
#undef HONE_IF_GLSLANG_HAS

void set_shifts(Shader& shader, Stage stage, const std::vector<BindingShift>& shifts) {
  static_assert(static_cast<int>(ShiftedResource::uav) == glslang::EResUav);
  // Of two bases the last counts, but for one set the first.
  std::map<std::pair<int, std::optional<std::uint32_t>>, std::uint32_t> bases;
  for (const BindingShift& shift : shifts) {
    const auto resource = static_cast<int>(shift.resource);
    if (resource >= glslang::EResCount) refuse_as_too_new("--shift-combined-sampler-binding/--shift-as-binding");
    if (shift.stage.value_or(stage) != stage) continue;
    if (!shift.set || !bases.contains({resource, shift.set})) bases[{resource, shift.set}] = shift.base;
  }
  for (const auto& [key, base] : bases) {
    const auto resource = static_cast<glslang::TResourceType>(key.first);
    key.second ? shader->setShiftBindingForSet(resource, base, *key.second) : shader->setShiftBinding(resource, base);
  }
}

void set_resource_sets(Shader& shader, Stage stage, const std::vector<ResourceSet>& sets) {
  std::vector<std::string> words;
  for (const ResourceSet& set : sets) {
    if (set.stage.value_or(stage) == stage) words.insert(words.end(), set.words.begin(), set.words.end());
  }
  shader->setResourceSetBinding(words);
}

void set_implicit_blocks(Shader& shader, const ProgramRequest& program) {
  static_assert(static_cast<int>(Backing::push_constant) == glslang::EbsPushConstant);
  for (const auto& [block, backing] : program.backings) {
    shader->addBlockStorageOverride(block.c_str(), static_cast<glslang::TBlockStorageClass>(backing));
  }
  if (const auto& block = program.counter_block) {
    shader->setAtomicCounterBlockName(block->name.c_str());
    shader->setAtomicCounterBlockSet(block->set);
  }
  if (const auto& block = program.uniform_block) {
    shader->setGlobalUniformBlockName(block->name.c_str());
    shader->setGlobalUniformSet(block->set);
    shader->setGlobalUniformBinding(block->binding);
  }
}

}  // namespace

EShMessages program_messages(const GlslRequest& request) {
  unsigned flags = EShMsgDefault;
  if (request.vulkan_minor) flags |= EShMsgSpvRules | EShMsgVulkanRules;
  if (request.task == GlslTask::preprocess) flags |= EShMsgOnlyPreprocessor;
  if (request.debug_info) flags |= EShMsgDebugInfo;
  for (const Switch which : request.program->switches) add_message_flag(which, flags);
  return static_cast<EShMessages>(flags);
}

void configure_unit(Shader& shader, Stage stage, const GlslRequest& request) {
  const ProgramRequest& program = *request.program;
  if (request.entry_point) shader->setEntryPoint(request.entry_point->c_str());
  if (!program.source_entry_point.empty()) shader->setSourceEntryPoint(program.source_entry_point.c_str());
  shader->setOverrideVersion(program.glsl_version);
  shader->setPreamble(program.preamble.c_str());
  shader->addProcesses(program.processes);
  set_shifts(shader, stage, program.shifts);
  shader->setNoStorageFormat(program.has(Switch::no_storage_format));
  set_resource_sets(shader, stage, program.resource_sets);
  if (program.has(Switch::auto_sampled_textures)) {
    shader->setTextureSamplerTransformMode(EShTexSampTransUpgradeTextureRemoveSampler);
  }
  shader->setAutoMapBindings(program.has(Switch::auto_map_bindings));
  shader->setAutoMapLocations(program.has(Switch::auto_map_locations));
  if (request.relaxed_rules) set_implicit_blocks(shader, program);
  shader->setNanMinMaxClamp(program.has(Switch::nan_clamp));
  shader->setInvertY(program.has(Switch::invert_y));
  if (program.has(Switch::enhanced_messages)) shader->setEnhancedMsgs();
  shader->setDebugInfo(request.source_debug_info);
  for (const Switch which : program.switches) set_newer_switch(shader, which);
  if (request.vulkan_minor) shader.set_vulkan_target(request);
}

}  // namespace hone::frontend
