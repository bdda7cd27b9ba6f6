#include "bench/compile/shaders.hpp"

#include <cstdio>
#include <filesystem>
#include <stdexcept>

#include "api/assembly.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "bench/compile/process.hpp"
#include "frontend/assembly.hpp"
#include "frontend/glsl/glsl.hpp"
#include "spirv/stage.hpp"
#include "validate/validator.hpp"

namespace hone::bench {
namespace {

namespace fs = std::filesystem;

bool is_shader(const std::string& path) {
  const std::string extension = base::file_extension(path);
  return extension == "spv" || extension == "spvasm" || spirv::stage_from_file_name(path);
}

void translate(Shader& shader) {
  const std::string bytes = base::read_file(shader.path);
  if (spirv::is_binary(bytes)) {
    shader.spirv = spirv::words_from_bytes(bytes);
    return;
  }
  const std::string text = base::decode_text(bytes);
  CompileOptions options;
  base::Diagnostics ignored;
  shader.is_glsl = !frontend::is_assembly(text);
  if (shader.is_glsl) options.vulkan_minor = 3;
  shader.spirv = shader.is_glsl ? frontend::compile_glsl(text, shader.path, options).spirv
                                : api::assemble(text, shader.path, options, ignored).value_or(spirv::Words());
}

}  // namespace

// The validator would take minutes over the largest.
spirv::Words generate_shader(const std::string& generator, const std::string& shape, unsigned size) {
  const ScratchFolder scratch;
  Shader shader{shape, scratch / "shader.comp"};
  if (run_command({generator, shape, std::to_string(size)}, shader.path).succeeded) translate(shader);
  if (shader.spirv.empty()) throw std::runtime_error("the generator gave no compute shader for '" + shape + "'");
  return std::move(shader.spirv);
}

std::optional<Shader> load_shader(const std::string& path, std::string name) {
  Shader shader{std::move(name), path};
  try {
    translate(shader);
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
  if (shader.spirv.empty() || validation::validate(shader.spirv, std::nullopt)) return std::nullopt;
  return shader;
}

std::vector<Shader> load_shaders(const std::vector<std::string>& folders, std::size_t step) {
  std::vector<Shader> shaders;
  std::size_t invalid = 0;
  const auto add = [&](const fs::path& path, const fs::path& name) {
    std::optional<Shader> shader = load_shader(path.string(), name.string());
    if (shader) shaders.push_back(std::move(*shader));
    if (!shader) ++invalid;
  };
  for (const std::string& folder : folders) {
    if (!fs::is_directory(folder)) {
      add(folder, fs::path(folder).filename());
      continue;
    }
    std::vector<std::string> files = base::list_files(folder);
    std::erase_if(files, [](const std::string& file) { return !is_shader(file); });
    const fs::path folder_name = fs::canonical(folder).filename();
    for (std::size_t i = 0; i < files.size(); i += step) add(fs::path(folder) / files[i], folder_name / files[i]);
  }
  if (invalid != 0) std::printf("Left out: %zu files that are not valid Vulkan shaders\n", invalid);
  if (shaders.empty()) throw std::runtime_error("found no shaders to measure");
  return shaders;
}

}  // namespace hone::bench
