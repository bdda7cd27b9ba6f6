// What glslang's own program does: several files compiled and linked together, with the logs as glslang words them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hone/hone.hpp"
#include "spirv/binary.hpp"

namespace hone::frontend {

enum class Switch {
  absolute_paths,
  auto_map_bindings,
  auto_map_locations,
  auto_sampled_textures,
  bindings_per_resource_type,
  cascading_errors,
  default_to_desktop,
  discard_is_terminate,
  dump_built_ins,
  dump_reflection,
  dump_tree,
  enhanced_messages,
  error_columns,
  hlsl_offsets,
  invert_y,
  keep_uncalled,
  link,
  link_time_optimization,
  nan_clamp,
  no_link,
  no_storage_format,
  relaxed_binding_limits,
  relaxed_errors,
  suppress_warnings,
  validate_io,
};

// For each Switch in turn, its flag and then the flag's synonyms.
inline constexpr std::string_view switch_flags[] = {
    "--absolute-path",
    "--auto-map-bindings --auto-map-binding --amb",
    "--auto-map-locations --aml",
    "--auto-sampled-textures",
    "--bindings-per-resource-type",
    "-C",
    "-d",
    "--discard-is-terminate",
    "--dump-builtin-symbols",
    "-q",
    "-i",
    "--enhanced-msgs",
    "--error-column",
    "--hlsl-offsets",
    "--invert-y --iy",
    "--keep-uncalled --ku",
    "-l",
    "--lto",
    "--nan-clamp",
    "--no-link",
    "--no-storage-format --nsf",
    "--relax-set-binding-limits",
    "--relaxed-errors -r",
    "--suppress-warnings -w",
    "--validate-io",
};
static_assert(std::size(switch_flags) == static_cast<std::size_t>(Switch::validate_io) + 1);

// In the order of glslang's TResourceType.
enum class ShiftedResource { sampler, texture, image, ubo, ssbo, uav, combined_sampler, acceleration_structure };

struct BindingShift {
  ShiftedResource resource = ShiftedResource::sampler;
  std::optional<Stage> stage;  // by default every stage, and every set
  std::optional<std::uint32_t> set;
  std::uint32_t base = 0;
};

// The arguments of one --resource-set-binding.
struct ResourceSet {
  std::optional<Stage> stage;
  std::vector<std::string> words;
};

// In the order of glslang's TBlockStorageClass.
enum class Backing { uniform, buffer, push_constant };

struct BlockBacking {
  std::string block;
  Backing backing = Backing::uniform;
};

// Where relaxed rules gather loose uniforms, or atomic counters.
struct ImplicitBlock {
  std::string name;
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
};

struct Unit {
  std::string name;  // Sources::find() gives the text, when asked with no includer
  Stage stage = Stage::vertex;
};

struct ProgramRequest {
  std::vector<Unit> units;
  std::vector<Switch> switches;
  std::string preamble;
  std::vector<std::string> processes;  // what debug information says of the preamble
  std::optional<std::string> limits_file;
  std::string source_entry_point;
  int glsl_version = 0;  // overrides #version
  int reflection_options = 0;
  std::vector<BindingShift> shifts;
  std::vector<ResourceSet> resource_sets;
  std::vector<BlockBacking> backings;
  std::optional<ImplicitBlock> uniform_block;
  std::optional<ImplicitBlock> counter_block;
  // For source-level debug information.
  bool omits_source_text = false;
  std::string command_line;
  std::string current_folder;

  [[nodiscard]] bool has(Switch which) const { return std::ranges::count(switches, which) != 0; }
};

struct UnitOutput {
  std::string log;
  std::string preprocessed;
};

struct StageModule {
  Stage stage = Stage::vertex;
  spirv::Words spirv;
  std::string log;
};

struct ProgramOutput {
  std::string limits_log;
  std::vector<UnitOutput> units;
  std::string link_log;
  bool has_compiled = true;
  bool has_linked = true;
  std::vector<StageModule> modules;
  std::string generator;  // glslang's versions, as its C headers give them
};

}  // namespace hone::frontend
