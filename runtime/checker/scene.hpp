// All that one entry point needs around it in order to run, in the words of AmberScript. The runs and the script that
// reproduces a difference are both made from this.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/checker/resource.hpp"
#include "runtime/checker/watch/watch.hpp"
#include "runtime/device/interface.hpp"

namespace hone::checker {

// The elements that an array of descriptors gets where the shader leaves its length open.
inline constexpr std::uint32_t open_array_length = 16;

struct Scene {
  const spirv::StageInfo* stage = nullptr;
  EntryPoint entry_point;
  std::array<std::uint32_t, 3> workgroup_size{1, 1, 1};
  std::vector<std::string> features;  // that the device must enable
  std::vector<Resource> resources;
  std::optional<std::size_t> heap;  // a position in `resources`
  std::uint32_t heap_bytes = 0;     // see WatchBlock
  std::uint32_t free_binding = 0;   // in set 0
  std::optional<CaptureSettings> capture;

  // Pieces of script.
  std::string helpers;   // other shaders, and samplers
  std::string pipeline;  // its statements, but for attaching the shader itself
  std::string setup;     // pipelines and commands that fill what no data can
  std::string draw;      // what follows RUN and the pipeline's name; empty for a dispatch

  // The shader's constants, from which data takes values that its comparisons may be waiting for.
  std::vector<std::int64_t> integers;
  std::vector<double> reals;
};

// Takes a module as watch() does. Throws Unjudged.
[[nodiscard]] Scene describe_scene(std::span<const std::uint32_t> spirv);

// These two are parts of it.
void add_descriptors(Scene& scene, ir::Module& module, const runtime::Interface& interface, BlockLayouts& layouts);
void add_stage(Scene& scene, std::span<const std::uint32_t> spirv, ir::Module& module,
               const runtime::Interface& interface);

// Returns the resource's name.
std::string add_resource(Scene& scene, Resource resource, std::string name, std::string label);
[[nodiscard]] std::string descriptor_place(std::uint32_t set, std::uint32_t binding);

inline constexpr std::uint32_t framebuffer_width = 24;
inline constexpr std::uint32_t framebuffer_height = 16;
// An image of the framebuffer's size.
[[nodiscard]] Resource screen_image(VkFormat format);

}  // namespace hone::checker
