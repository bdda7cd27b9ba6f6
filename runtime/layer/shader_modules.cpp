// Shader modules and their identifiers.
//
// A module without variants is rewritten as it is created. Of one with variants the driver gets only a placeholder,
// which no pipeline uses: each pipeline gets a module of its own (see pipeline_inputs.cpp).

#include <array>
#include <spirv/unified1/spirv.hpp>
#include <utility>

#include "runtime/layer/hooks.hpp"
#include "runtime/layer/objects.hpp"

namespace hone::layer {
namespace {

constexpr std::uint32_t instruction(spv::Op opcode, std::uint32_t length) {
  return length << spv::WordCountShift | opcode;
}

// The placeholder for a module that the driver must not see unlowered.
// clang-format off
constexpr auto empty_shader = std::to_array<std::uint32_t>({
    spv::MagicNumber, 0x00010000, 0, 5, 0,
    instruction(spv::OpCapability, 2), spv::CapabilityShader,
    instruction(spv::OpMemoryModel, 3), spv::AddressingModelLogical, spv::MemoryModelGLSL450,
    instruction(spv::OpEntryPoint, 4), spv::ExecutionModelGLCompute, 1, '_',
    instruction(spv::OpExecutionMode, 6), 1, spv::ExecutionModeLocalSize, 1, 1, 1,
    instruction(spv::OpTypeVoid, 2), 2,
    instruction(spv::OpTypeFunction, 3), 3, 2,
    instruction(spv::OpFunction, 5), 2, 1, spv::FunctionControlMaskNone, 3,
    instruction(spv::OpLabel, 2), 4,
    instruction(spv::OpReturn, 1),
    instruction(spv::OpFunctionEnd, 1),
});
// clang-format on

VkShaderModuleCreateInfo with_code(VkShaderModuleCreateInfo info, std::span<const std::uint32_t> code) {
  info.codeSize = code.size_bytes();
  info.pCode = code.data();
  return info;
}

VKAPI_ATTR VkResult VKAPI_CALL create_shader_module(VkDevice handle, const VkShaderModuleCreateInfo* given,
                                                    const VkAllocationCallbacks* allocator, VkShaderModule* module) {
  Device& device = device_of(handle);
  const auto create = [&](const VkShaderModuleCreateInfo& info) {
    return device.next.CreateShaderModule(handle, &info, allocator, module);
  };
  if (!is_whole_words(given->pCode, given->codeSize)) return create(*given);

  *module = VK_NULL_HANDLE;
  return guarded(device, [&] {
    const std::shared_ptr<const Shader> shader = device.rewriter.load(given->pCode, given->codeSize);
    if (!shader->outline().has_variants()) return create(with_code(*given, *device.rewriter.rewrite(*shader)));

    const std::span<const std::uint32_t> code = shader->code();
    const VkResult created = create(with_code(*given, device.rewriter.must_lower(*shader) ? empty_shader : code));
    if (created != VK_SUCCESS) return created;
    try {
      device.modules_with_variants.set(*module, shader);
    } catch (...) {
      device.next.DestroyShaderModule(handle, std::exchange(*module, VK_NULL_HANDLE), allocator);
      throw;
    }
    return VK_SUCCESS;
  });
}

VKAPI_ATTR void VKAPI_CALL destroy_shader_module(VkDevice handle, VkShaderModule module,
                                                 const VkAllocationCallbacks* allocator) {
  Device& device = device_of(handle);
  device.modules_with_variants.take(module);
  device.next.DestroyShaderModule(handle, module, allocator);
}

// The application gets the driver's identifiers masked with the salt, and pipeline creation unmasks them: one that
// was stored under other settings then matches nothing, and the application falls back on its SPIR-V.
void mask(const Device& device, VkShaderModuleIdentifierEXT& identifier) {
  device.salt.mask({identifier.identifier, identifier.identifierSize});
}

// No one piece of the driver's code stands for a module with variants. Its identifier is unique and matches nothing.
void identify_by_hash(const Device& device, const Hash& code, VkShaderModuleIdentifierEXT& identifier) {
  const Hash hash = code.then(device.salt);
  identifier.identifierSize = hash.bytes.size();
  std::ranges::copy(hash.bytes, identifier.identifier);
}

VKAPI_ATTR void VKAPI_CALL get_identifier(VkDevice handle, VkShaderModule module,
                                          VkShaderModuleIdentifierEXT* identifier) {
  const Device& device = device_of(handle);
  if (const auto shader = device.modules_with_variants.find(module)) {
    identify_by_hash(device, shader->hash(), *identifier);
    return;
  }
  device.next.GetShaderModuleIdentifierEXT(handle, module, identifier);
  mask(device, *identifier);
}

VKAPI_ATTR void VKAPI_CALL get_create_info_identifier(VkDevice handle, const VkShaderModuleCreateInfo* given,
                                                      VkShaderModuleIdentifierEXT* identifier) {
  Device& device = device_of(handle);
  identify_by_hash(device, Hash::of({reinterpret_cast<const std::byte*>(given->pCode), given->codeSize}), *identifier);
  if (!is_whole_words(given->pCode, given->codeSize)) return;
  guarded(device, [&] {
    const std::shared_ptr<const Shader> shader = device.rewriter.load(given->pCode, given->codeSize);
    if (shader->outline().has_variants()) return VK_SUCCESS;
    const std::shared_ptr<const Words> rewritten = device.rewriter.rewrite(*shader);
    const VkShaderModuleCreateInfo info = with_code(*given, *rewritten);
    device.next.GetShaderModuleCreateInfoIdentifierEXT(handle, &info, identifier);
    mask(device, *identifier);
    return VK_SUCCESS;
  });
}

}  // namespace

PFN_vkVoidFunction shader_module_hook(std::string_view name) {
  const Hook hooks[] = {
      {"vkCreateShaderModule", create_shader_module},
      {"vkDestroyShaderModule", destroy_shader_module},
      {"vkGetShaderModuleIdentifierEXT", get_identifier},
      {"vkGetShaderModuleCreateInfoIdentifierEXT", get_create_info_identifier},
  };
  return find_hook(hooks, name);
}

}  // namespace hone::layer
