#include "runtime/layer/shader.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "spirv/stage.hpp"

namespace hone::layer {

Shader::Shader(Words original, const Hash& hash, Words replacement, ModuleOutline outline, const HostMemory& memory)
    : hash_(hash),
      code_hash_(replacement.empty() ? hash : Hash::of(std::as_bytes(replacement))),
      original_(original.begin(), original.end(), memory),
      replacement_(replacement.begin(), replacement.end(), memory),
      outline_(std::move(outline)) {}

Hash Shader::hash_of(const Variant* variant) const { return variant ? hash_.then(variant->hash()) : hash_; }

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

Label::Label(const Shader& shader, const Variant* variant) : hash(shader.hash().short_name()) {
  const std::vector<EntryPoint>& entry_points = shader.outline().entry_points;
  const EntryPoint* chosen = entry_points.size() == 1 ? &entry_points.front() : nullptr;
  if (variant) {
    hash += shader.hash_of(variant).short_name();
    if (variant->entry_point) chosen = &*variant->entry_point;
    for (const auto& [id, bits] : variant->constants) {
      constants += (constants.empty() ? "" : " ") + std::to_string(id) + "=" + std::to_string(bits);
    }
  }
  if (!chosen) return;
  stage = spirv::model_name(chosen->execution_model);
  entry_point = chosen->name;
  // A name may hold anything, and must not break a line of the log or the index.
  std::ranges::replace_if(entry_point, [](unsigned char character) { return character < ' '; }, '?');
}

}  // namespace hone::layer
