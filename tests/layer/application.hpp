// A small Vulkan program that knows nothing of Hone. Its shaders share one storage buffer, at set 0 and binding 0.
#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/layer/vulkan_api.hpp"

// An extension's command, as in HONE_COMMAND(app, vkCreateShadersEXT)(app.device, ...).
#define HONE_COMMAND(application, name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr((application).device, #name))

namespace hone::testing {

using Words = std::vector<std::uint32_t>;

// Unoptimized, for Vulkan 1.3. The extension of `name` gives the stage.
Words compile_shader(std::string_view source, std::string_view name);

VkShaderModuleCreateInfo module_info(const Words& code);

struct ApplicationOptions {
  std::vector<const char*> layers;
  const void* instance_chain = nullptr;
  // Gets each warning and error of the validation layer. It must outlive the application.
  std::vector<std::string>* validation_messages = nullptr;
  const VkAllocationCallbacks* instance_allocator = nullptr;
};

class Application {
 public:
  static constexpr VkDeviceSize buffer_size = 65536;

  // Enables each extension that the tests use, with its features, if the device has it.
  explicit Application(const ApplicationOptions& options = {});
  Application(const Application&) = delete;
  Application& operator=(const Application&) = delete;
  ~Application();

  [[nodiscard]] bool has(std::string_view extension) const { return extensions_.contains(extension); }

  // Makes and destroys a device beside the application's own, which the probe then forgets.
  VkResult try_another_device(const void* chain, const VkPhysicalDeviceFeatures* features) const;

  // What these make lives as long as the application.
  VkShaderModule make_module(const Words& code);
  VkPipeline make_compute_pipeline(const VkPipelineShaderStageCreateInfo& stage, VkPipelineCache cache = {});
  VkPipeline keep(VkPipeline pipeline);
  void at_exit(std::function<void()> destroy);

  [[nodiscard]] VkComputePipelineCreateInfo compute_info(const VkPipelineShaderStageCreateInfo& stage) const;

  // Binds the buffer, records, submits and waits.
  void run(VkPipelineBindPoint bind_point, const std::function<void(VkCommandBuffer)>& record);
  void dispatch(VkPipeline pipeline);

#ifdef VK_EXT_shader_object
  struct ShaderObject {
    VkResult result;
    VkShaderEXT handle;
  };
  // Makes a compute shader object and, if that succeeds, runs it.
  ShaderObject dispatch_shader_object(VkShaderCodeTypeEXT type, std::span<const std::byte> code,
                                      const VkSpecializationInfo* constants = nullptr);
#endif

  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  VkDescriptorSetLayout set_layout = VK_NULL_HANDLE;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  VkBuffer buffer = VK_NULL_HANDLE;  // also usable for vertices and as a shader binding table
  std::span<std::uint64_t> memory;   // the buffer's

 private:
  void create_instance(const ApplicationOptions& options);
  void create_device();
  void create_buffer();
  void create_descriptor_set();

  std::set<std::string, std::less<>> extensions_;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  VkCommandPool command_pool_ = VK_NULL_HANDLE;
  std::mutex mutex_;
  std::vector<std::function<void()>> destroyers_;
};

inline VkPipelineShaderStageCreateInfo stage_info(VkShaderStageFlagBits stage, VkShaderModule module,
                                                  const VkSpecializationInfo* constants = nullptr) {
  return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stage, module, "main", constants};
}

}  // namespace hone::testing
