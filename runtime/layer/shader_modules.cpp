// Shader modules.
//
// A module without variants is rewritten as it is created. Of one with variants the driver gets only a placeholder,
// which no pipeline uses: each pipeline gets a module of its own (see pipeline_inputs.cpp).

#include <array>
#include <spirv/unified1/spirv.hpp>
#include <utility>

#include "runtime/layer/hooks.hpp"
#include "runtime/layer/objects.hpp"
#include "runtime/layer/structures.hpp"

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

VKAPI_ATTR VkResult VKAPI_CALL create_shader_module(VkDevice handle, const VkShaderModuleCreateInfo* given,
                                                    const VkAllocationCallbacks* allocator, VkShaderModule* module) {
  Device& device = device_of(handle);
  const auto create = [&](const VkShaderModuleCreateInfo& info) {
    return device.next.CreateShaderModule(handle, &info, allocator, module);
  };
  if (!is_whole_words(given->pCode, given->codeSize)) return create(*given);

  *module = VK_NULL_HANDLE;
  return guarded(device, [&] {
    const auto shader =
        device.load(given->pCode, given->codeSize, device.memory.within(VK_SYSTEM_ALLOCATION_SCOPE_OBJECT, allocator));
    const bool has_variants = shader->outline().has_variants();
    const std::span<const std::uint32_t> placeholder =
        device.rewriter.must_lower(*shader) ? empty_shader : shader->code();
    const VkResult created = has_variants ? create(with_code(*given, placeholder))
                                          : create(with_code(*given, *device.rewriter.rewrite(*shader)));
    // Any module that was optimized is kept too, for a pipeline that disables optimization.
    const bool is_final = !has_variants && device.instance->settings.optimization == OptimizationLevel::none;
    if (created != VK_SUCCESS || is_final) return created;
    try {
      device.modules.set(*module, shader);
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
  device.modules.take(module);
  device.next.DestroyShaderModule(handle, module, allocator);
}

}  // namespace

PFN_vkVoidFunction shader_module_hook(std::string_view name) {
  const Hook hooks[] = {
      {"vkCreateShaderModule", create_shader_module},
      {"vkDestroyShaderModule", destroy_shader_module},
  };
  return find_hook(hooks, name);
}

}  // namespace hone::layer
