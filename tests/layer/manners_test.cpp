// What applications and sandboxes expect of any layer.

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <cstdlib>
#include <cstring>
#include <thread>

#include "hone/core.hpp"
#include "tests/layer/fixture.hpp"

namespace hone::testing {
namespace {

class Manners : public LayerTest {};

TEST_F(Manners, AppearsAmongTheTools) {
  start();
  const auto extension = reinterpret_cast<PFN_vkGetPhysicalDeviceToolPropertiesEXT>(
      vkGetInstanceProcAddr(app->instance, "vkGetPhysicalDeviceToolPropertiesEXT"));
  for (const auto get_tools : {vkGetPhysicalDeviceToolProperties, extension}) {
    std::uint32_t total = 0;
    ASSERT_EQ(get_tools(app->physical_device, &total, nullptr), VK_SUCCESS);
    // Older validation layers answer through the extension alone.
    ASSERT_GE(total, get_tools == extension ? 2U : 1U);
    std::vector tools(total, VkPhysicalDeviceToolProperties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TOOL_PROPERTIES});
    for (std::uint32_t room = 0; room <= total; ++room) {
      std::uint32_t count = room;
      EXPECT_EQ(get_tools(app->physical_device, &count, tools.data()), room < total ? VK_INCOMPLETE : VK_SUCCESS);
      EXPECT_EQ(count, room);
    }
    EXPECT_STREQ(tools[0].name, "Hone");
    EXPECT_STREQ(tools[0].layer, hone_layer);
    EXPECT_EQ(tools[0].version, version());
    EXPECT_EQ(tools[0].sType, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TOOL_PROPERTIES);
    EXPECT_STREQ(tools.back().layer, total > 1 ? validation_layer : hone_layer);
  }
}

// Counts the bytes that are asked of it, by scope.
struct CountingAllocator {
  static void* allocate(void* user, std::size_t size, std::size_t alignment, VkSystemAllocationScope scope) {
    auto& self = *static_cast<CountingAllocator*>(user);
    void* memory = nullptr;
    if (self.is_full || posix_memalign(&memory, std::max(alignment, sizeof memory), size) != 0) return nullptr;
    const std::scoped_lock lock(self.mutex);
    self.bytes[scope] += size;
    self.live[memory] = size;
    return memory;
  }

  static void* reallocate(void* user, void* old, std::size_t size, std::size_t alignment,
                          VkSystemAllocationScope scope) {
    void* memory = size ? allocate(user, size, alignment, scope) : nullptr;
    if (memory && old) std::memcpy(memory, old, std::min(size, static_cast<CountingAllocator*>(user)->live.at(old)));
    release(user, old);
    return memory;
  }

  static void release(void* user, void* memory) {
    auto& self = *static_cast<CountingAllocator*>(user);
    const std::scoped_lock lock(self.mutex);
    EXPECT_TRUE(!memory || self.live.erase(memory)) << "it came from another allocator";
    std::free(memory);
  }

  VkAllocationCallbacks callbacks{this, allocate, reallocate, release};
  std::mutex mutex;
  std::map<VkSystemAllocationScope, std::size_t> bytes;
  std::map<void*, std::size_t> live;
  bool is_full = false;
};

TEST_F(Manners, UsesTheApplicationsAllocators) {
  const Words fixed = fixed_shader(), specializable = specializable_shader("a.comp");
  CountingAllocator without[2], with[2];  // the instance's, and that of each call
  for (CountingAllocator* allocators : {without, with}) {
    const VkAllocationCallbacks* own = &allocators[1].callbacks;
    ApplicationOptions options{.layers = {probe_layer}, .instance_allocator = &allocators[0].callbacks};
    if (allocators == with) options.layers = {hone_layer, probe_layer};
    Application user(options);
    const VkShaderModuleCreateInfo module_of_fixed = module_info(fixed);
    VkShaderModule module = VK_NULL_HANDLE;
    ASSERT_EQ(vkCreateShaderModule(user.device, &module_of_fixed, own, &module), VK_SUCCESS);
    vkDestroyShaderModule(user.device, module, own);

    const auto info = user.compute_info(stage_info(VK_SHADER_STAGE_COMPUTE_BIT, user.make_module(specializable)));
    VkPipeline pipeline = VK_NULL_HANDLE;
    ASSERT_EQ(vkCreateComputePipelines(user.device, {}, 1, &info, own, &pipeline), VK_SUCCESS);
    vkDestroyPipeline(user.device, pipeline, own);
    if (allocators == without) continue;

    EXPECT_EQ(probe().last_module_allocator, &allocators[1]) << "for the pipeline's temporary module";
    allocators[1].is_full = true;
    EXPECT_EQ(vkCreateShaderModule(user.device, &module_of_fixed, own, &module), VK_ERROR_OUT_OF_HOST_MEMORY);
    EXPECT_EQ(vkCreateComputePipelines(user.device, {}, 1, &info, own, &pipeline), VK_ERROR_OUT_OF_HOST_MEMORY);
  }
  const auto added = [&](int which, VkSystemAllocationScope scope) {
    return static_cast<double>(with[which].bytes[scope]) - static_cast<double>(without[which].bytes[scope]);
  };
  EXPECT_GT(added(0, VK_SYSTEM_ALLOCATION_SCOPE_DEVICE), bytes_of(specializable).size());
  EXPECT_GT(added(1, VK_SYSTEM_ALLOCATION_SCOPE_OBJECT), bytes_of(fixed).size());
  EXPECT_GT(added(1, VK_SYSTEM_ALLOCATION_SCOPE_COMMAND), 0);
  EXPECT_EQ(with[0].live.size(), without[0].live.size());
  EXPECT_EQ(with[1].live.size(), 0U);
}

// Runs `body` on a thread for which those system calls fail.
void in_sandbox(const std::vector<std::uint32_t>& denied, const std::function<void()>& body) {
  std::vector<sock_filter> filter{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const std::uint32_t call : denied) {
    filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
    filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM));
  }
  filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  const sock_fprog program{static_cast<std::uint16_t>(filter.size()), filter.data()};
  std::thread([&] {
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
      GTEST_SKIP() << "this system has no seccomp";
    }
    body();
  }).join();
}

class UnknownStructure : public LayerTest {
 protected:
  void run_inline_module() {
    const VkShaderModuleCreateInfo module = module_info(code_);
    const UnknownToAll unknown{.pNext = &module};
    VkPipelineShaderStageCreateInfo stage = stage_info(VK_SHADER_STAGE_COMPUTE_BIT, VK_NULL_HANDLE);
    stage.pNext = &unknown;
    EXPECT_NO_THROW(app->dispatch(app->make_compute_pipeline(stage)));
    EXPECT_EQ(app->memory[1], seed * default_factor + 1);
  }

  VkResult create_device_with_int64() {
    const VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, nullptr, {.shaderInt64 = 1}};
    const UnknownToAll unknown{.pNext = &features};
    return app->try_another_device(&unknown, nullptr);
  }

 private:
  Words code_ = fixed_shader();
};

TEST_F(UnknownStructure, ArrivesWholeInASandbox) {
  probe().hides_int64 = true;
  start({hone_layer, probe_layer});
  in_sandbox({SYS_process_vm_readv}, [&] {
    run_inline_module();
    EXPECT_EQ(create_device_with_int64(), VK_SUCCESS);
    EXPECT_EQ(probe().unknown_structures_seen, 2);
  });
}

TEST_F(UnknownStructure, FailsNoCallEvenWhereItCannotBeCopied) {
  set_variable("VK_HONE_LOWER", "int64");
  start({hone_layer, probe_layer});
  in_sandbox({SYS_process_vm_readv, SYS_pipe2}, [&] {
    run_inline_module();
    EXPECT_FALSE(declares_int64(probe().compiled.at(0)));
    EXPECT_EQ(create_device_with_int64(), VK_SUCCESS);
    EXPECT_EQ(probe().unknown_structures_seen, 2);
  });
}

}  // namespace
}  // namespace hone::testing
