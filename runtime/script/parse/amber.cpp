#include "runtime/script/parse/amber.hpp"

#include "validate/validator.hpp"

namespace hone::script {
namespace {

std::uint32_t take_target(Scanner& in) {
  for (std::uint32_t minor = 0; minor <= spirv::newest_spirv_minor; ++minor) {
    if (in.accept("spv1." + std::to_string(minor))) return minor;
  }
  for (std::uint32_t minor = 0; minor <= spirv::newest_vulkan_minor; ++minor) {
    if (in.accept("vulkan1." + std::to_string(minor))) return spirv::guaranteed_spirv_minor(minor);
  }
  if (in.accept("vulkan1.1spv1.4")) return 4;
  in.unexpected("a target such as spv1.3 or vulkan1.1");
}

}  // namespace

void Names::declare(std::string_view name, Index index) {
  if (!indices_.emplace(name, index).second) fail("there already is a " + kind_ + " named " + quote(name));
}

std::optional<Index> Names::find(std::string_view name) const {
  const auto found = indices_.find(name);
  return found == indices_.end() ? std::nullopt : std::optional(found->second);
}

Index Names::take(Scanner& in) const {
  const std::string_view name = in.take("a " + kind_ + "'s name");
  const std::optional<Index> index = find(name);
  if (!index) fail("unknown " + kind_ + " " + quote(name));
  return *index;
}

Script parse_amber(Scanner& in, const FileReader& read_file) { return AmberParser(in, read_file).run(); }

Script AmberParser::run() && {
  while (in_.find_word()) {
    statement();
    in_.end_line();
  }
  return std::move(script_);
}

void AmberParser::statement() {
  const std::uint32_t line = in_.line();
  if (in_.accept("SHADER")) return shader();
  if (in_.accept("BUFFER")) return buffer(false);
  if (in_.accept("IMAGE")) return buffer(true);
  if (in_.accept("STRUCT")) return struct_type();
  if (in_.accept("SAMPLER")) return sampler();
  if (in_.accept("PIPELINE")) return pipeline(false);
  if (in_.accept("DERIVE_PIPELINE")) return pipeline(true);
  if (in_.accept("ACCELERATION_STRUCTURE")) return acceleration_structure();
  if (in_.accept("REPEAT")) return repeat();
  if (in_.accept("DEVICE_FEATURE") || in_.accept("DEVICE_PROPERTY") || in_.accept("DEVICE_EXTENSION") ||
      in_.accept("INSTANCE_EXTENSION")) {
    append(script_.requirements, std::string(in_.take("a feature or extension")), "requirements");
  } else if (in_.accept("VIRTUAL_FILE")) {
    files_.declare(in_.take("a path"), static_cast<Index>(virtual_files_.size()));
    append(virtual_files_, take_text_block(), "virtual files");
  } else if (in_.accept("SET")) {
    // The runner's own time limit takes the place of this one.
    in_.expect("ENGINE_DATA");
    in_.expect("fence_timeout_ms");
    in_.integer();
  } else if (std::optional<Action> command = action()) {
    add_command(script_, line, std::move(*command));
  } else {
    in_.unexpected("a command");
  }
}

std::string_view AmberParser::take_text_block() {
  const std::string_view text = in_.take_lines([](std::string_view line) { return Scanner(line).accept("END"); });
  in_.block_continues();
  return text;
}

void AmberParser::count_loaded(std::size_t bytes) {
  loaded_bytes_ += bytes;
  if (loaded_bytes_ > max_loaded_bytes) {
    fail("the script's files and copied shaders together are past the limit of " +
         std::to_string(max_loaded_bytes >> 20) + " MiB");
  }
}

std::string AmberParser::load_file(const std::string& name) {
  std::string bytes = read_file_(name);
  count_loaded(bytes.size());
  return bytes;
}

void AmberParser::shader() {
  Shader shader{.line = in_.line(), .stage = find_stage(in_.peek())};
  if (!shader.stage && in_.peek() != "multi") in_.unexpected("a shader stage");
  in_.take({});
  const std::string_view name = in_.take("the shader's name");
  shader.name = name;
  shaders_.declare(name, static_cast<Index>(script_.shaders.size()));

  if (in_.accept("PASSTHROUGH")) {
    if (shader.stage != find_stage("vertex")) fail("only a vertex shader can be PASSTHROUGH");
    shader.source = passthrough_source;
    shader.is_passthrough = true;
  } else {
    if (in_.peek() == "HLSL" || in_.peek() == "OPENCL-C")
      throw Unsupported("a compiler for " + std::string(in_.peek()));
    const bool is_hex = in_.peek() == "SPIRV-HEX";
    shader.language = in_.choice<Language>("a shader format", {{"GLSL", Language::glsl},
                                                               {"SPIRV-ASM", Language::assembly},
                                                               {"SPIRV-HEX", Language::binary},
                                                               {"SPIRV-BIN", Language::binary}});
    if (!shader.stage && shader.language == Language::glsl) fail("a multi shader must be SPIR-V");
    shader_source(shader, is_hex);
  }
  append(script_.shaders, std::move(shader), "shaders");
}

void AmberParser::shader_source(Shader& shader, bool is_hex) {
  if (in_.accept("TARGET_ENV")) shader.spirv_minor = take_target(in_);
  if (in_.accept("FILE")) {
    shader.file = in_.take("a path");
    shader.source = load_file(shader.file);
  } else if (in_.accept("VIRTUAL_FILE")) {
    shader.file = in_.peek();
    const std::string_view text = virtual_files_[files_.take(in_)];
    count_loaded(text.size());
    shader.source = text;
  } else {
    shader.source = take_text_block();
  }
  if (is_hex) shader.source = decode_hex(shader.source);
}

bool AmberParser::on_or_off() { return in_.choice<bool>("on or off", {{"on", true}, {"off", false}}); }

void AmberParser::sampler() {
  samplers_.declare(in_.take("the sampler's name"), static_cast<Index>(script_.samplers.size()));
  VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .maxLod = 1};
  while (!in_.at_line_end()) {
    if (in_.accept("MAG_FILTER")) {
      in_.enumerant("VK_FILTER_", info.magFilter);
    } else if (in_.accept("MIN_FILTER")) {
      in_.enumerant("VK_FILTER_", info.minFilter);
    } else if (in_.accept("ADDRESS_MODE_U")) {
      in_.enumerant("VK_SAMPLER_ADDRESS_MODE_", info.addressModeU);
    } else if (in_.accept("ADDRESS_MODE_V")) {
      in_.enumerant("VK_SAMPLER_ADDRESS_MODE_", info.addressModeV);
    } else if (in_.accept("ADDRESS_MODE_W")) {
      in_.enumerant("VK_SAMPLER_ADDRESS_MODE_", info.addressModeW);
    } else if (in_.accept("BORDER_COLOR")) {
      in_.enumerant("VK_BORDER_COLOR_", info.borderColor);
    } else if (in_.accept("MIN_LOD")) {
      info.minLod = in_.real();
    } else if (in_.accept("MAX_LOD")) {
      info.maxLod = in_.real();
    } else if (in_.accept("COMPARE")) {
      info.compareEnable = on_or_off();
    } else if (in_.accept("COMPARE_OP")) {
      in_.enumerant("VK_COMPARE_OP_", info.compareOp);
    } else {
      info.unnormalizedCoordinates =
          in_.choice<bool>("a sampler's setting", {{"NORMALIZED_COORDS", false}, {"UNNORMALIZED_COORDS", true}});
    }
  }
  if (info.unnormalizedCoordinates) info.minLod = info.maxLod = 0;
  if (info.minLod > info.maxLod) fail("MIN_LOD is above MAX_LOD");
  append(script_.samplers, info, "samplers");
}

}  // namespace hone::script
