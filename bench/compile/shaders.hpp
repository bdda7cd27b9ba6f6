#pragma once

#include <optional>
#include <string>
#include <vector>

#include "spirv/binary.hpp"

namespace hone::bench {

struct Shader {
  std::string name;  // from its folder's own name on
  std::string path;
  spirv::Words spirv;
  bool is_glsl = false;
};

// GLSL becomes glslang's unoptimized SPIR-V for Vulkan 1.3. Gives nothing for what is not a valid Vulkan module.
std::optional<Shader> load_shader(const std::string& path, std::string name);

// Every `step`th shader of each folder. Says how many were invalid.
std::vector<Shader> load_shaders(const std::vector<std::string>& folders, std::size_t step);

// What `GENERATOR SHAPE SIZE` prints, compiled.
spirv::Words generate_shader(const std::string& generator, const std::string& shape, unsigned size);

}  // namespace hone::bench
