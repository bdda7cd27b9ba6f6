// Reading the application's structures, and changing copies of them: the originals are const.
#pragma once

#include <memory>
#include <span>

#include "runtime/layer/host_memory.hpp"

namespace hone::layer {

template <typename Structure>
const Structure* find_structure(const void* chain, VkStructureType type) {
  const auto* node = static_cast<const VkBaseInStructure*>(chain);
  while (node && node->sType != type) node = node->pNext;
  return reinterpret_cast<const Structure*>(node);
}

// For the chains that a query fills in.
template <typename Structure>
Structure* find_output(void* chain, VkStructureType type) {
  return const_cast<Structure*>(find_structure<Structure>(chain, type));
}

inline VkShaderModuleCreateInfo with_code(VkShaderModuleCreateInfo info, std::span<const std::uint32_t> code) {
  info.codeSize = code.size_bytes();
  info.pCode = code.data();
  return info;
}

// Owns the copies that one Vulkan call passes down.
class Scratch {
 public:
  explicit Scratch(const HostMemory& memory) : blocks_(memory) {}

  template <typename T>
  std::span<T> copy(const T* items, std::size_t count) {
    const std::span copies(static_cast<T*>(allocate(count * sizeof(T))), count);
    std::uninitialized_copy_n(items, count, copies.data());
    return copies;
  }

  // Points `items` at a copy of itself, and returns that copy.
  template <typename T>
  std::span<T> make_writable(const T*& items, std::size_t count) {
    const std::span<T> copies = copy(items, count);
    items = copies.data();
    return copies;
  }

  // Copies `chain` as far as `node`, which must be in it, and returns the copy of `node`. The rest stays shared.
  // Null, with nothing changed, where a structure of unknown size comes first and the system cannot copy it.
  template <typename Structure>
  [[nodiscard]] Structure* make_writable_in_chain(const void*& chain, const Structure* node) {
    Structure* writable = copy(node, 1).data();
    return copy_nodes_before(chain, node, writable) ? writable : nullptr;
  }

  // The same for the chain's structure of a type that the headers know.
  [[nodiscard]] void* make_writable_in_chain(const void*& chain, VkStructureType type);

  void* allocate(std::size_t size);

 private:
  bool copy_nodes_before(const void*& chain, const void* end, const void* new_end);
  VkBaseInStructure* copy_node(const VkBaseInStructure* node);

  HostVector<HostVector<std::max_align_t>> blocks_;
};

}  // namespace hone::layer
