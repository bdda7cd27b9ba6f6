#include "runtime/layer/structures.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <stdexcept>
#include <string>

namespace hone::layer {
namespace {

constexpr std::size_t unknown_size = 0;
// No larger than the smallest page, and well above any structure that Vulkan takes as input.
constexpr std::size_t largest_structure = 4096;

std::size_t structure_size(VkStructureType type) {
  switch (type) {
    case VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO: return sizeof(VkLayerDeviceCreateInfo);
#include "runtime/layer/structure_sizes.inc"
    default: return unknown_size;
  }
}

// A structure newer than the layer's headers has no known end. The kernel copies as much as is mapped, which holds
// all of it, where memcpy could run into a missing page.
void copy_unknown_structure(const VkBaseInStructure* node, void* copy) {
  auto* start = reinterpret_cast<char*>(const_cast<VkBaseInStructure*>(node));
  const std::size_t in_first_page = largest_structure - reinterpret_cast<std::uintptr_t>(start) % largest_structure;
  const std::array<iovec, 2> from{{{start, in_first_page}, {start + in_first_page, largest_structure - in_first_page}}};
  const iovec to{copy, largest_structure};
  if (process_vm_readv(getpid(), &to, 1, from.data(), from.size(), 0) < 0) {
    throw std::runtime_error("cannot copy a structure of unknown type " + std::to_string(node->sType));
  }
}

}  // namespace

VkBaseInStructure* Scratch::copy_node(const VkBaseInStructure* node) {
  const std::size_t size = structure_size(node->sType);
  void* copy = memory_.allocate(size == unknown_size ? largest_structure : size);
  if (size == unknown_size) {
    copy_unknown_structure(node, copy);
  } else {
    std::memcpy(copy, node, size);
  }
  return static_cast<VkBaseInStructure*>(copy);
}

const void* Scratch::copy_nodes_before(const void* chain, const void* end, const void* new_end) {
  VkBaseInStructure head{.pNext = static_cast<const VkBaseInStructure*>(chain)};
  VkBaseInStructure* last = &head;
  while (last->pNext != end) {
    VkBaseInStructure* copy = copy_node(last->pNext);
    last->pNext = copy;
    last = copy;
  }
  last->pNext = static_cast<const VkBaseInStructure*>(new_end);
  return head.pNext;
}

}  // namespace hone::layer
