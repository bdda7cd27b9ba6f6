#include "runtime/layer/shader.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace hone::layer {

Shader::Shader(std::span<const std::uint32_t> original, const Hash& hash, Words replacement)
    : hash_(hash),
      original_(original.begin(), original.end()),
      replacement_(std::move(replacement)),
      outline_(ModuleOutline::read(code()).value_or(ModuleOutline{})) {}

Variant::Variant(const ModuleOutline& outline, const StageChoice& choice) {
  if (outline.entry_points.size() > 1) entry_point = outline.find_entry_point(choice.stage, choice.entry_point);
  const VkSpecializationInfo* info = choice.specialization;
  if (!info) return;
  for (const VkSpecializationMapEntry& entry : std::span(info->pMapEntries, info->mapEntryCount)) {
    if (!std::ranges::binary_search(outline.specialization_ids, entry.constantID)) continue;
    if (entry.offset >= info->dataSize) continue;
    static_assert(std::endian::native == std::endian::little, "a narrow value is copied into the low bytes");
    std::uint64_t bits = 0;
    std::memcpy(&bits, static_cast<const char*>(info->pData) + entry.offset,
                std::min({entry.size, sizeof bits, info->dataSize - entry.offset}));
    constants.emplace(entry.constantID, bits);
  }
}

Hash Variant::hash() const {
  std::vector<std::uint64_t> numbers{entry_point ? entry_point->execution_model : UINT64_MAX};
  for (const auto& [id, bits] : constants) numbers.insert(numbers.end(), {id, bits});
  return Hash::of(std::as_bytes(std::span(numbers))).then(Hash::of(entry_point ? entry_point->name : ""));
}

void Variant::add_to(Options& options) const {
  options.entry_point = entry_point;
  options.specialize_all = true;
  for (const auto& [id, bits] : constants) {
    Specialization& specialization = options.specializations.emplace_back();
    specialization.id = id;
    specialization.value = bits;
  }
}

}  // namespace hone::layer
