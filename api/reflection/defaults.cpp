#include "api/reflection/defaults.hpp"

#include "frontend/reader/spirv_reader.hpp"
#include "passes/passes.hpp"

namespace hone::api {

Defaults::Defaults(std::span<const std::uint32_t> spirv, const spirv::ModuleIndex& module) : module_(module) {
  std::vector<std::uint32_t> ids;
  for (const spirv::RawInstruction& in : module.instructions())
    if (in.op() == spirv::Op::SpecConstantOp) ids.push_back(in[1]);
  if (ids.empty()) return;
  try {
    ir::Module frozen;
    const std::vector<ir::Value> values = frontend::read_spirv(spirv, frozen, ids);
    passes::specialize(frozen, {.specialize_all = true});
    for (std::size_t i = 0; i < ids.size(); ++i)
      if (const auto bits = values[i].current().bits()) computed_[ids[i]] = *bits;
  } catch (const std::runtime_error&) {
    // A module that Hone cannot read is still described, but for these values.
    computed_.clear();
  }
}

Reflection::Extent Defaults::extent(std::uint32_t constant) const {
  if (const auto value = module_.constant(constant))
    return {.value = value, .specialization_id = module_.decoration(constant, spv::Decoration::SpecId)};
  const auto found = computed_.find(constant);
  return {.value = found == computed_.end() ? std::nullopt : std::optional(found->second), .is_computed = true};
}

}  // namespace hone::api
