#include "tools/glslang/resource_flags.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "spirv/stage.hpp"

namespace hone::tools::glslang {
namespace {

using frontend::ProgramRequest;
using frontend::ShiftedResource;

constexpr std::pair<std::string_view, ShiftedResource> shift_flags[] = {
    {"--shift-sampler-binding --shift-sampler-bindings --ssb", ShiftedResource::sampler},
    {"--shift-texture-binding --shift-texture-bindings --stb", ShiftedResource::texture},
    {"--shift-image-binding --shift-image-bindings --sib", ShiftedResource::image},
    {"--shift-ubo-binding --shift-ubo-bindings --sub", ShiftedResource::ubo},
    {"--shift-cbuffer-binding --shift-cbuffer-bindings --scb", ShiftedResource::ubo},
    {"--shift-ssbo-binding --shift-ssbo-bindings --sbb", ShiftedResource::ssbo},
    {"--shift-uav-binding --shift-uav-bindings --suavb", ShiftedResource::uav},
    {"--shift-combined-sampler-binding --shift-combined-sampler-bindings --scsb", ShiftedResource::combined_sampler},
    {"--shift-as-binding --shift-as-bindings --sab", ShiftedResource::acceleration_structure},
};

// The values that follow one flag.
class Values {
 public:
  // `flag` has been taken.
  Values(Arguments& arguments, std::string flag) : arguments_(arguments), flag_(std::move(flag)) {}

  const std::string& word() {
    if (arguments_.empty()) throw UsageError(flag_ + ": too few arguments");
    return arguments_.take();
  }
  std::uint32_t number() { return parse_number(word(), flag_); }
  std::optional<Stage> stage() { return are_numbers(1) ? std::nullopt : std::optional(parse_stage(word())); }
  [[nodiscard]] bool continues() const { return !arguments_.empty() && !arguments_.peek().starts_with('-'); }

  [[nodiscard]] bool are_numbers(std::size_t count) const {
    const auto is_number = [](const std::string& text) {
      return !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
    };
    return arguments_.rest().size() >= count && std::ranges::all_of(arguments_.rest().first(count), is_number);
  }

 private:
  Arguments& arguments_;
  std::string flag_;
};

// "[STAGE] BASE", or "[STAGE] BASE SET BASE SET ...".
void parse_shift(Values values, ShiftedResource resource, ProgramRequest& program) {
  const std::optional<Stage> stage = values.stage();
  if (!values.are_numbers(2)) program.shifts.push_back({resource, stage, std::nullopt, values.number()});
  while (values.are_numbers(2)) {
    const std::uint32_t base = values.number();
    program.shifts.push_back({resource, stage, values.number(), base});
  }
}

// "SET", "STAGE SET", or "STAGE NAME SET BINDING ...".
frontend::ResourceSet parse_resource_set(Values values) {
  frontend::ResourceSet set{values.stage(), {values.word()}};
  while (set.stage && values.continues()) set.words.push_back(values.word());
  if (set.words.size() != 1 && set.words.size() % 3 != 0) {
    throw UsageError("--resource-set-binding expects a set, or a stage and then triples of name, set and binding");
  }
  return set;
}

frontend::BlockBacking parse_backing(Values values) {
  constexpr std::string_view names[] = {"uniform", "buffer", "push_constant"};
  const std::string& block = values.word();
  const std::string& name = values.word();
  const auto* found = std::ranges::find(names, name);
  if (found == std::end(names)) throw UsageError(name + ": invalid block storage");
  return {block, static_cast<frontend::Backing>(found - std::begin(names))};
}

}  // namespace

bool take_flag(Arguments& arguments, std::string_view spellings) {
  if (!arguments.peek().starts_with('-')) return false;
  const std::string flag = arguments.peek().starts_with("--") ? base::lower_case(arguments.peek()) : arguments.peek();
  for (std::size_t at = 0; at < spellings.size();) {
    const std::size_t end = std::min(spellings.find(' ', at), spellings.size());
    if (spellings.substr(at, end - at) == flag) {
      arguments.take();
      return true;
    }
    at = end + 1;
  }
  return false;
}

Stage parse_stage(const std::string& name) {
  if (const std::optional<Stage> stage = spirv::stage_from_name(name)) return *stage;
  throw UsageError(name + ": unknown stage; use one of " + spirv::stage_name_list());
}

bool parse_resource_flag(Arguments& arguments, ProgramRequest& program) {
  Values values(arguments, arguments.peek());
  for (const auto& [spellings, resource] : shift_flags) {
    if (!take_flag(arguments, spellings)) continue;
    parse_shift(values, resource, program);
    return true;
  }
  if (take_flag(arguments, "--resource-set-binding --resource-set-bindings --rsb")) {
    program.resource_sets.push_back(parse_resource_set(values));
  } else if (take_flag(arguments, "--set-block-storage --set-block-backing --sbs")) {
    program.backings.push_back(parse_backing(values));
  } else if (take_flag(arguments, "--set-default-uniform-block --sdub")) {
    program.uniform_block = {values.word(), values.number(), values.number()};
  } else if (take_flag(arguments, "--set-atomic-counter-block --sacb")) {
    program.counter_block = {values.word(), values.number()};
  } else if (take_flag(arguments, "--uniform-base")) {
    values.number();  // Vulkan has no uniform locations
  } else {
    return false;
  }
  return true;
}

}  // namespace hone::tools::glslang
