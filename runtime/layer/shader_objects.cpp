// VK_EXT_shader_object.
//
// An application may offer any stored binary and rely on being told when it is incompatible. So each binary starts
// with the salt, whose 16 bytes also keep the alignment that the driver's part needs.

#include <algorithm>
#include <cstring>
#include <vector>

#include "runtime/layer/hooks.hpp"
#include "runtime/layer/objects.hpp"

namespace hone::layer {
namespace {

constexpr std::size_t tag_size = sizeof(Hash);
static_assert(tag_size == 16);

bool remove_tag(const Device& device, VkShaderCreateInfoEXT& info) {
  if (info.codeSize <= tag_size || std::memcmp(info.pCode, &device.salt, tag_size) != 0) return false;
  info.pCode = static_cast<const std::byte*>(info.pCode) + tag_size;
  info.codeSize -= tag_size;
  return true;
}

// The result owns the code that `info` then points to.
std::shared_ptr<const Code> rewrite(Device& device, VkShaderCreateInfoEXT& info, const HostMemory& memory) {
  const StageChoice choice{info.stage, info.pName, info.pSpecializationInfo};
  auto rewritten = device.rewriter.rewrite(*device.rewriter.load(info.pCode, info.codeSize, memory), choice, {});
  info.pCode = rewritten->data();
  info.codeSize = std::span(*rewritten).size_bytes();
  return rewritten;
}

VkResult prepare(Device& device, VkShaderCreateInfoEXT& info, HostVector<std::shared_ptr<const Code>>& code) {
  if (info.codeType == VK_SHADER_CODE_TYPE_BINARY_EXT) {
    if (remove_tag(device, info)) return VK_SUCCESS;
    device.instance->log.write(LogLevel::info, "refusing a shader binary that was made under other settings");
    return VK_ERROR_INCOMPATIBLE_SHADER_BINARY_EXT;
  }
  if (is_whole_words(info.pCode, info.codeSize)) code.push_back(rewrite(device, info, code.get_allocator()));
  return VK_SUCCESS;
}

bool is_linked(const VkShaderCreateInfoEXT& info) { return (info.flags & VK_SHADER_CREATE_LINK_STAGE_BIT_EXT) != 0; }

VKAPI_ATTR VkResult VKAPI_CALL create_shaders(VkDevice handle, std::uint32_t count, const VkShaderCreateInfoEXT* given,
                                              const VkAllocationCallbacks* allocator, VkShaderEXT* shaders) {
  Device& device = device_of(handle);
  std::fill_n(shaders, count, VkShaderEXT{});
  return guarded(device, [&] {
    const HostMemory memory = device.command_memory(allocator);
    HostVector<VkShaderCreateInfoEXT> infos(given, given + count, memory);
    HostVector<std::shared_ptr<const Code>> code(memory);
    VkResult refusal = VK_SUCCESS;
    auto end = std::ranges::find_if(infos, [&](VkShaderCreateInfoEXT& info) {
      refusal = guarded(device, [&] { return prepare(device, info, code); });
      return refusal != VK_SUCCESS;
    });
    // The first null handle tells the application which shader failed, so those before it are created. Linked
    // shaders come together or not at all.
    if (std::any_of(end, infos.end(), is_linked)) end = std::find_if(infos.begin(), end, is_linked);
    const auto accepted = static_cast<std::uint32_t>(end - infos.begin());
    if (accepted == 0) return refusal;
    const VkResult result = device.next.CreateShadersEXT(handle, accepted, infos.data(), allocator, shaders);
    return result == VK_SUCCESS ? refusal : result;
  });
}

VKAPI_ATTR VkResult VKAPI_CALL get_binary(VkDevice handle, VkShaderEXT shader, std::size_t* size, void* data) {
  const Device& device = device_of(handle);
  std::size_t driver_size = 0;
  VkResult result = device.next.GetShaderBinaryDataEXT(handle, shader, &driver_size, nullptr);
  if (result != VK_SUCCESS) return result;
  if (data) {
    // Part of a binary is of no use, so nothing is written unless all of it fits.
    if (*size < tag_size + driver_size) {
      *size = 0;
      return VK_INCOMPLETE;
    }
    std::memcpy(data, &device.salt, tag_size);
    result = device.next.GetShaderBinaryDataEXT(handle, shader, &driver_size, static_cast<std::byte*>(data) + tag_size);
  }
  *size = tag_size + driver_size;
  return result;
}

}  // namespace

PFN_vkVoidFunction shader_object_hook(std::string_view name) {
  const Hook hooks[] = {{"vkCreateShadersEXT", create_shaders}, {"vkGetShaderBinaryDataEXT", get_binary}};
  return find_hook(hooks, name);
}

}  // namespace hone::layer
