#include "runtime/layer/structures.hpp"

#include <cstring>

#include "base/readable_memory.hpp"

namespace hone::layer {
namespace {

constexpr std::size_t unknown_size = 0;

std::size_t structure_size(VkStructureType type) {
  switch (type) {
    case VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO: return sizeof(VkLayerDeviceCreateInfo);
#include "runtime/structure_sizes.inc"
    default: return unknown_size;
  }
}

}  // namespace

void* Scratch::allocate(std::size_t size) {
  return blocks_.emplace_back(size / sizeof(std::max_align_t) + 1, blocks_.get_allocator()).data();
}

VkBaseInStructure* Scratch::copy_node(const VkBaseInStructure* node) {
  if (const std::size_t size = structure_size(node->sType); size != unknown_size) {
    return static_cast<VkBaseInStructure*>(std::memcpy(allocate(size), node, size));
  }
  // It is newer than the layer's headers. No structure that Vulkan takes as input comes near this size.
  void* copy = allocate(base::readable_copy_size);
  return base::copy_readable(node, copy) ? static_cast<VkBaseInStructure*>(copy) : nullptr;
}

void* Scratch::make_writable_in_chain(const void*& chain, VkStructureType type) {
  const auto* node = find_structure<VkBaseInStructure>(chain, type);
  VkBaseInStructure* writable = copy_node(node);
  return writable && copy_nodes_before(chain, node, writable) ? writable : nullptr;
}

bool Scratch::copy_nodes_before(const void*& chain, const void* end, const void* new_end) {
  VkBaseInStructure head{.pNext = static_cast<const VkBaseInStructure*>(chain)};
  VkBaseInStructure* last = &head;
  while (last->pNext != end) {
    VkBaseInStructure* copy = copy_node(last->pNext);
    if (!copy) return false;
    last->pNext = copy;
    last = copy;
  }
  last->pNext = static_cast<const VkBaseInStructure*>(new_end);
  chain = head.pNext;
  return true;
}

}  // namespace hone::layer
