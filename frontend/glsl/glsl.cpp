#include "frontend/glsl/glsl.hpp"

#include <glslang/build_info.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "base/diagnostics.hpp"
#include "base/text.hpp"
#include "frontend/glsl/glsl_settings.hpp"
#include "frontend/glsl/glslang_log.hpp"
#include "frontend/glsl/includer.hpp"
#include "frontend/glsl/long_lists.hpp"
#include "frontend/glsl/program_build.hpp"
#include "frontend/glsl/shader.hpp"
#include "frontend/glsl/stray_note.hpp"
#include "spirv/stage.hpp"

namespace hone::frontend {
namespace {

constexpr std::string_view include_extension = "#extension GL_GOOGLE_include_directive : enable\n";
constexpr std::string_view hlsl_advice =
    "Hone does not read HLSL or Slang: compile it to SPIR-V first (dxc -spirv, or slangc -target spirv) and give Hone "
    "the result";

std::string make_preamble(const std::vector<Define>& defines) {
  std::map<std::string_view, std::string_view> last_values;
  for (const Define& define : defines) last_values[define.name] = define.value;
  std::string preamble;
  for (const auto& [name, value] : last_values)
    preamble.append("#define ").append(name).append(" ").append(value) += '\n';
  return preamble.append(include_extension);
}

// glslang prints the preamble's #extension first, where no compiler would take it. As in glslc, it moves below the
// #version if there were includes, whose #line directives need it.
std::string move_preamble(std::string text, std::string_view name, bool has_includes) {
  if (const std::size_t at = text.find(include_extension); at != std::string::npos) {
    text.erase(0, at + include_extension.size());
  }
  if (!has_includes) return text;
  std::string version;
  if (const std::size_t at = text.find("#version"); at != std::string::npos) {
    version = text.substr(at, text.find('\n', at) - at);
    text.erase(at, version.size());
    version += '\n';
  }
  return version.append(include_extension).append("#line 1 \"").append(name).append("\"\n").append(text);
}

// One run of glslang over one shader. It owns all that glslang points to.
class Translation {
 public:
  Translation(const GlslRequest& request, Sources& sources, Stage stage)
      : request_(request),
        sources_(sources),
        stage_(stage),
        name_(sources.main().name),
        preamble_(make_preamble(request.defines)),
        standard_(parse_standard(request.glsl.standard)),
        limits_(parse_limits(request.glsl.limits)),
        shader_(stage, sources.main()),
        includer_(shader_, sources.main(), sources, PragmaOnce::honoured) {
    shader_->setPreamble(preamble_.c_str());
    if (request.entry_point) shader_->setEntryPoint(request.entry_point->c_str());
    shader_.set_vulkan_target(request);
    set_glsl_options(stage);
  }

  GlslOutput preprocess() {
    GlslOutput result;
    std::string output;
    if (shader_->preprocess(&limits_, standard_.version, standard_.profile, !request_.glsl.standard.empty(), false,
                            static_cast<EShMessages>(messages() | EShMsgOnlyPreprocessor), &output, includer_)) {
      result.preprocessed = move_preamble(std::move(output), name_, !includer_.included_files().empty());
    }
    report(result);
    return result;
  }

  GlslOutput compile() {
    GlslOutput result;
    const bool parsed = shader_->parse(&limits_, standard_.version, standard_.profile, !request_.glsl.standard.empty(),
                                       false, messages(), includer_);
    report(result);
    if (parsed) link_and_generate(result);
    if (base::has_errors(result.diagnostics)) {
      result.spirv.clear();
    } else if (result.spirv.empty()) {
      base::add_error(result.diagnostics, name_, "glslang failed: " + std::string(base::trim(shader_->getInfoLog())));
    }
    return result;
  }

 private:
  void report(GlslOutput& result) {
    parse_glslang_log(shader_->getInfoLog(), name_, includer_, result.diagnostics);
    result.included_files = includer_.included_files();
    if (!base::has_errors(result.diagnostics)) return;
    if (auto note = note_stray_character(includer_.files())) result.diagnostics.push_back(std::move(*note));
  }

  void set_glsl_options(Stage stage) {
    const GlslOptions& glsl = request_.glsl;
    shader_->setAutoMapBindings(glsl.auto_bind_uniforms);
    shader_->setAutoMapLocations(glsl.auto_map_locations);
    if (glsl.auto_combined_image_sampler)
      shader_->setTextureSamplerTransformMode(EShTexSampTransUpgradeTextureRemoveSampler);
    shader_->setInvertY(glsl.invert_y);
    shader_->setNanMinMaxClamp(glsl.nan_clamp);
    shader_->setDebugInfo(request_.source_debug_info);
    for (const BindingBase& shift : glsl.binding_bases) {
      if (shift.stage.value_or(stage) != stage) continue;
      switch (shift.kind) {
        case ResourceKind::sampler: shader_->setShiftSamplerBinding(shift.base); break;
        case ResourceKind::texture: shader_->setShiftTextureBinding(shift.base); break;
        case ResourceKind::image: shader_->setShiftImageBinding(shift.base); break;
        case ResourceKind::uniform_buffer: shader_->setShiftUboBinding(shift.base); break;
        case ResourceKind::storage_buffer: shader_->setShiftSsboBinding(shift.base); break;
      }
    }
  }

  [[nodiscard]] EShMessages messages() const {
    unsigned flags = EShMsgSpvRules | EShMsgVulkanRules | EShMsgCascadingErrors;
    if (request_.debug_info || request_.source_debug_info) flags |= EShMsgDebugInfo;
    if (request_.glsl.hlsl_offsets) flags |= EShMsgHlslOffsets;
#if GLSLANG_VERSION_MAJOR >= 15
    flags |= EShMsgDisplayErrorColumn;
#endif
    return static_cast<EShMessages>(flags);
  }

  void link_and_generate(GlslOutput& result) {
    glslang::TProgram program;
    program.addShader(&*shader_);
    const bool linked = program.link(messages()) && program.mapIO();
    parse_glslang_log(program.getInfoLog(), name_, includer_, result.diagnostics);
    if (!linked) return;

    Generated generated = generate_spirv(*program.getIntermediate(shader_->getStage()), request_, includer_.files());
    result.spirv = std::move(generated.spirv);
    if (result.spirv.empty()) {
      const GlslOutput text = Translation(request_, sources_, stage_).preprocess();
      result.diagnostics.push_back(describe_overlong_list(text.preprocessed.value_or(""), sources_.main()));
    }
    for (std::string_view rest = generated.log; !rest.empty();) {
      const std::string_view line = base::take_line(rest);
      // Anything else means that part of the shader was left out.
      const bool is_harmless = line.starts_with("warning: ") || line.starts_with("TBD ");
      base::add_error(result.diagnostics, name_, "glslang: " + std::string(line)).severity =
          is_harmless ? Severity::warning : Severity::error;
    }
  }

  const GlslRequest& request_;
  Sources& sources_;
  Stage stage_;
  std::string name_;
  std::string preamble_;
  GlslStandard standard_;
  TBuiltInResource limits_;
  Shader shader_;
  Includer includer_;
};

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

bool has_version_directive(std::string_view text) {
  for (std::size_t at = text.find('#'); at != std::string_view::npos; at = text.find('#', at + 1)) {
    if (base::trim(text.substr(at + 1)).starts_with("version")) return true;
  }
  return false;
}

bool looks_like_hlsl(std::string_view text) {
  constexpr std::string_view marks[] = {"SV_", "cbuffer", "[numthreads", "register(", "Texture2D", "StructuredBuffer"};
  return std::ranges::any_of(marks, [&](auto mark) { return contains(text, mark); });
}

void reject_other_languages(std::string_view name, const GlslRequest& request) {
  const std::string extension = base::file_extension(name);
  if (!request.glsl.ignore_file_extension && (extension == "hlsl" || extension == "slang")) {
    throw std::invalid_argument(std::string(hlsl_advice));
  }
}

std::optional<Stage> stage_from_pragma(std::string_view preprocessed) {
  constexpr std::string_view prefix = "#pragmashader_stage(";
  std::optional<Stage> found;
  while (!preprocessed.empty()) {
    const std::string_view spaced = base::take_line(preprocessed);
    if (!contains(spaced, "shader_stage")) continue;
    std::string line(spaced);
    std::erase(line, ' ');
    if (!line.starts_with(prefix)) continue;
    const std::string name = line.substr(prefix.size(), line.find(')') - prefix.size());
    const std::optional<Stage> stage = spirv::stage_from_name(name);
    if (!stage) {
      throw std::invalid_argument("'#pragma': invalid stage for 'shader_stage' #pragma: '" + name + "'; use one of " +
                                  spirv::stage_name_list());
    }
    if (found && found != stage) {
      throw std::invalid_argument("'#pragma': conflicting stages for 'shader_stage' #pragma: '" + name + "'");
    }
    found = stage;
  }
  return found;
}

std::optional<Stage> default_stage(const GlslRequest& request, const Sources& sources) {
  return request.ignores_file_name ? request.default_stage : spirv::stage_from_file_name(sources.main().name);
}

GlslOutput preprocess(const GlslRequest& request, Sources& sources) {
  const Stage stage = request.stage.value_or(default_stage(request, sources).value_or(Stage::vertex));
  return Translation(request, sources, stage).preprocess();
}

// Leaves the reason in `result` where the stage cannot be found.
std::optional<Stage> find_stage(const GlslRequest& request, Sources& sources, GlslOutput& result) {
  if (request.stage) return request.stage;
  const std::string& name = sources.main().name;
  const std::optional<Stage> named = default_stage(request, sources);
  if (named && !request.ignores_file_name && !contains(sources.main().text, "shader_stage")) return named;
  GlslOutput output = preprocess(request, sources);
  if (!output.preprocessed) {
    result.diagnostics = std::move(output.diagnostics);
    return std::nullopt;
  }
  if (const std::optional<Stage> stage = stage_from_pragma(*output.preprocessed)) return stage;
  if (named) return named;
  result.lacks_stage = true;
  const std::string ways = request.ignores_file_name
                               ? "give the kind of shader, or add #pragma shader_stage(STAGE)"
                               : "pass -fshader-stage=STAGE, add #pragma shader_stage(STAGE), or name the file *.STAGE";
  base::add_error(result.diagnostics, name,
                  "cannot tell the shader stage: " + ways + ", where STAGE is one of " + spirv::stage_name_list());
  return std::nullopt;
}

GlslOutput compile(const GlslRequest& request, Sources& sources) {
  const std::string& text = sources.main().text;
  if (request.glsl.standard.empty() && !has_version_directive(text)) {
    if (looks_like_hlsl(text)) throw std::invalid_argument("this looks like HLSL. " + std::string(hlsl_advice));
    GlslOutput result =
        failure(sources, "#version: missing; GLSL for Vulkan starts with a line such as '#version 450'");
    const SourceFile* const files[] = {&sources.main()};
    if (auto note = note_stray_character(files)) result.diagnostics.push_back(std::move(*note));
    return result;
  }
  GlslOutput result;
  if (const auto stage = find_stage(request, sources, result)) result = Translation(request, sources, *stage).compile();
  return result;
}

}  // namespace

GlslOutput run_glslang(const GlslRequest& request, Sources& sources) {
  try {
    if (request.program) return build_program(request, sources);
    reject_other_languages(sources.main().name, request);
    return request.task == GlslTask::compile ? compile(request, sources) : preprocess(request, sources);
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    return failure(sources, error.what());
  }
}

CompileResult compile_glsl(std::string_view text, std::string_view name, const CompileOptions& options) {
  IncludeSearch sources(text, name, options);
  GlslOutput output = run_glslang(make_request(GlslTask::compile, options), sources);
  const Status status = output.spirv.empty() ? Status::failed : Status::success;
  return {{status, std::move(output.spirv), std::move(output.diagnostics)}, std::move(output.included_files)};
}

}  // namespace hone::frontend
