#include "runtime/layer/module_identifiers.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "runtime/layer/hooks.hpp"
#include "runtime/layer/structures.hpp"

namespace hone::layer {
namespace {

// The module's hash, then a check that tells it from a driver's identifier and from one of another salt.
using OwnIdentifier = std::array<Hash, 2>;
static_assert(sizeof(OwnIdentifier) <= VK_MAX_SHADER_MODULE_IDENTIFIER_SIZE_EXT);

void identify_by_hash(const Device& device, const Hash& module, VkShaderModuleIdentifierEXT& identifier) {
  const OwnIdentifier own{module, module.then(device.salt)};
  identifier.identifierSize = sizeof own;
  std::memcpy(identifier.identifier, &own, sizeof own);
}

VKAPI_ATTR void VKAPI_CALL get_identifier(VkDevice handle, VkShaderModule module,
                                          VkShaderModuleIdentifierEXT* identifier) {
  const Device& device = device_of(handle);
  if (const auto shader = device.modules.find(module); shader && shader->outline().has_variants()) {
    identify_by_hash(device, shader->hash(), *identifier);
    return;
  }
  device.next.GetShaderModuleIdentifierEXT(handle, module, identifier);
  device.salt.mask({identifier->identifier, identifier->identifierSize});
}

VKAPI_ATTR void VKAPI_CALL get_create_info_identifier(VkDevice handle, const VkShaderModuleCreateInfo* given,
                                                      VkShaderModuleIdentifierEXT* identifier) {
  Device& device = device_of(handle);
  identify_by_hash(device, Hash::of({reinterpret_cast<const std::byte*>(given->pCode), given->codeSize}), *identifier);
  if (!is_whole_words(given->pCode, given->codeSize)) return;
  guarded(device, [&] {
    const auto shader = device.load(given->pCode, given->codeSize, device.command_memory(nullptr));
    if (shader->outline().has_variants()) return VK_SUCCESS;
    const std::shared_ptr<const Code> rewritten = device.rewriter.rewrite(*shader);
    const VkShaderModuleCreateInfo info = with_code(*given, *rewritten);
    device.next.GetShaderModuleCreateInfoIdentifierEXT(handle, &info, identifier);
    device.salt.mask({identifier->identifier, identifier->identifierSize});
    return VK_SUCCESS;
  });
}

}  // namespace

std::optional<Hash> module_identified_by(const Device& device, std::span<const std::uint8_t> identifier) {
  OwnIdentifier own;
  if (identifier.size() != sizeof own) return {};
  std::memcpy(&own, identifier.data(), sizeof own);
  return own[1] == own[0].then(device.salt) ? std::optional(own[0]) : std::nullopt;
}

VkShaderModuleIdentifierEXT identify_in_driver(const Device& device, std::span<const std::uint32_t> code) {
  const VkShaderModuleCreateInfo info = with_code({VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO}, code);
  VkShaderModuleIdentifierEXT identifier{VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT};
  device.next.GetShaderModuleCreateInfoIdentifierEXT(device.handle, &info, &identifier);
  return identifier;
}

PFN_vkVoidFunction module_identifier_hook(std::string_view name) {
  const Hook hooks[] = {
      {"vkGetShaderModuleIdentifierEXT", get_identifier},
      {"vkGetShaderModuleCreateInfoIdentifierEXT", get_create_info_identifier},
  };
  return find_hook(hooks, name);
}

}  // namespace hone::layer
