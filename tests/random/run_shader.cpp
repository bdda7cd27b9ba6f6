#include "tests/random/run_shader.hpp"

#include <cstdlib>
#include <cstring>

#include "api/assembly.hpp"
#include "frontend/assembly.hpp"
#include "frontend/glsl/glsl.hpp"
#include "runtime/device/compute.hpp"
#include "runtime/script/execute/graphics.hpp"
#include "runtime/script/parse/parse.hpp"
#include "runtime/script/shaders.hpp"
#include "tests/random/generators.hpp"
#include "validate/validator.hpp"

namespace hone::random {
namespace {

using Words = std::vector<std::uint32_t>;

constexpr std::uint32_t vulkan_minor = 2;

runtime::Device& device() {
  // Each shader runs once, so lavapipe's LLVM optimizer and shader cache only cost time.
  setenv("GALLIVM_PERF", "nopt", 0);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
  return runtime::Device::shared();
}

Words dispatch(const Words& spirv) {
  const runtime::Buffer uniforms(device(), input_contents());
  const runtime::Buffer storage(device(), storage_contents());
  runtime::ComputePipeline(device(), {.spirv = spirv,
                                      .bindings = {{.binding = 0, .buffer = &uniforms, .uniform = true},
                                                   {.binding = 1, .buffer = &storage},
                                                   {.binding = 2, .buffer = &storage}}})
      .dispatch();
  return storage.read<std::uint32_t>();
}

script::Script drawing_script() {
  const auto buffer = [](const std::string& name, const Words& words) {
    std::string text = "BUFFER " + name + " DATA_TYPE uint32 DATA";
    for (const std::uint32_t word : words) text += " " + std::to_string(word);
    return text + " END\n";
  };
  return script::parse("#!amber\n" + buffer("storage", storage_contents()) + buffer("inputs", input_contents()) + R"(
BUFFER pixels FORMAT R32G32B32A32_UINT
SHADER vertex corners PASSTHROUGH
SHADER fragment program GLSL
END
PIPELINE graphics draw
  ATTACH corners
  ATTACH program
  FRAMEBUFFER_SIZE 4 2
  BIND BUFFER pixels AS color LOCATION 0
  BIND BUFFER inputs AS uniform DESCRIPTOR_SET 0 BINDING 0
  BIND BUFFER storage AS storage DESCRIPTOR_SET 0 BINDING 1
  BIND BUFFER storage AS storage DESCRIPTOR_SET 0 BINDING 2
END
RUN draw DRAW_RECT POS 0 0 SIZE 4 2
)",
                       {});
}

Words draw(const Words& spirv) {
  static const script::Script drawing = drawing_script();
  static const Words corners = script::translate(drawing.shaders[0], "");
  const std::array modules{script::Module{corners}, script::Module{spirv}};
  script::Session session(drawing, modules, device().context(), {});
  script::Renderer(session).draw(std::get<script::Draw>(drawing.commands[0].action));
  Words words;
  for (const script::Index buffer : {0, 2}) {
    const std::span<const std::byte> bytes = session.storage.contents(buffer).bytes;
    words.resize(words.size() + bytes.size() / 4);
    std::memcpy(&*words.end() - bytes.size() / 4, bytes.data(), bytes.size());
  }
  return words;
}

}  // namespace

Words translate(const std::string& program) {
  CompileOptions options;
  options.vulkan_minor = vulkan_minor;
  options.spirv_minor = program.find("Version: 1.3") == std::string::npos ? 5 : 3;
  CompileResult result;
  if (frontend::is_assembly(program))
    result.spirv = api::assemble(program, "program", options, result.diagnostics).value_or(Words());
  else
    result = frontend::compile_glsl(program, "program", options);
  for (const Diagnostic& diagnostic : result.diagnostics)
    if (diagnostic.severity == Severity::error)
      throw std::invalid_argument("line " + std::to_string(diagnostic.location.line) + ": " + diagnostic.message);
  return result.spirv;
}

std::optional<std::string> find_invalid(std::span<const std::uint32_t> spirv) {
  const auto violation = validation::validate(spirv, vulkan_minor);
  return violation ? std::optional(violation->message) : std::nullopt;
}

std::optional<std::string> missing_for(std::span<const std::uint32_t> spirv) { return device().missing_for(spirv); }

Words run_shader(const Words& spirv, bool is_fragment) { return is_fragment ? draw(spirv) : dispatch(spirv); }

}  // namespace hone::random
