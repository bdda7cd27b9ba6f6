#include "frontend/glsl/program_build.hpp"

#include <glslang/SPIRV/GlslangToSpv.h>

#include <deque>

#include "frontend/glsl/glsl_settings.hpp"
#include "frontend/glsl/includer.hpp"
#include "frontend/glsl/long_lists.hpp"
#include "frontend/glsl/program_settings.hpp"
#include "frontend/glsl/stray_note.hpp"

namespace hone::frontend {
namespace {

// glslang gives the tree, where it is asked for, after the messages.
std::string log_of(auto& source) {
  std::string log;
  for (const std::string_view part : {source.getInfoLog(), source.getInfoDebugLog()}) {
    if (!part.empty()) log.append(part) += '\n';
  }
  return log;
}

struct UnitShader {
  UnitShader(const Unit& unit, const GlslRequest& request, Sources& sources)
      : stage(unit.stage),
        file(*sources.find({unit.name, ""})),
        shader(stage, file),
        includer(shader, file, sources, PragmaOnce::ignored) {
    configure_unit(shader, stage, request);
  }

  Stage stage;
  const SourceFile& file;
  Shader shader;
  Includer includer;
};

class ProgramBuild {
 public:
  ProgramBuild(const GlslRequest& request, Sources& sources)
      : request_(request), settings_(*request.program), sources_(sources), messages_(program_messages(request)) {
    limits_ = settings_.limits_file ? read_limits_file(*settings_.limits_file, output().limits_log) : parse_limits("");
  }

  GlslOutput run() && {
    const bool preprocesses = request_.task == GlslTask::preprocess;
    for (const Unit& unit : settings_.units) {
      UnitShader& added = units_.emplace_back(unit, request_, sources_);
      UnitOutput& result = output().units.emplace_back();
      if (!(preprocesses ? preprocess(added, result.preprocessed) : parse(added))) output().has_compiled = false;
      result.log = log_of(*added.shader);
      std::ranges::copy(added.includer.files(), std::back_inserter(files_));
      std::ranges::copy(added.includer.included_files(), std::back_inserter(result_.included_files));
    }
    if (!output().has_compiled) {
      if (auto note = note_stray_character(files_)) result_.diagnostics.push_back(std::move(*note));
    }
    if (!preprocesses && settings_.has(Switch::link)) link_and_generate();
    output().generator = std::to_string(glslang::GetSpirvGeneratorVersion()) + glslang_version();
    return std::move(result_);
  }

 private:
  ProgramOutput& output() { return result_.program; }
  [[nodiscard]] int default_version() const { return settings_.has(Switch::default_to_desktop) ? 110 : 100; }

  bool preprocess(UnitShader& unit, std::string& text) {
    const auto messages = static_cast<EShMessages>(messages_ | EShMsgOnlyPreprocessor);
    if (unit.shader->preprocess(&limits_, default_version(), ENoProfile, false, false, messages, &text,
                                unit.includer)) {
      return true;
    }
    text.clear();
    return false;
  }

  bool parse(UnitShader& unit) {
    if (settings_.has(Switch::link)) {
      return unit.shader->parse(&limits_, default_version(), false, messages_, unit.includer);
    }
    // A check of one file alone takes no includes.
    unit.shader.forget_name();
    return unit.shader->parse(&limits_, default_version(), false, messages_);
  }

  void link_and_generate() {
    const bool links = !settings_.has(Switch::no_link);
    glslang::TProgram program;
    if (links) {
      for (UnitShader& unit : units_) program.addShader(&*unit.shader);
      output().has_linked = program.link(messages_);
      if (request_.vulkan_minor && !program.mapIO()) output().has_linked = false;
      output().link_log = log_of(program);
      if (settings_.has(Switch::dump_reflection) && program.buildReflection(settings_.reflection_options)) {
        program.dumpReflection();
      }
    }
    if (!request_.vulkan_minor || !output().has_compiled || !output().has_linked) return;
    if (!links) {
      for (UnitShader& unit : units_) generate(unit.stage, *unit.shader->getIntermediate());
      return;
    }
    for (int language = 0; language < EShLangCount; ++language) {
      const auto is_of_stage = [&](const UnitShader& unit) { return to_glslang(unit.stage) == language; };
      const auto unit = std::ranges::find_if(units_, is_of_stage);
      if (unit != units_.end()) generate(unit->stage, *program.getIntermediate(unit->shader->getStage()));
    }
  }

  void generate(Stage stage, const glslang::TIntermediate& code) {
    if (!output().has_compiled) return;
    Generated generated = generate_spirv(code, request_, files_);
    if (!generated.spirv.empty()) {
      output().modules.push_back({stage, std::move(generated.spirv), std::move(generated.log)});
      return;
    }
    output().has_compiled = false;
    output().modules.clear();
    result_.diagnostics.push_back(find_overlong_list(stage));
  }

  Diagnostic find_overlong_list(Stage stage) {
    Diagnostic error;
    for (const Unit& unit : settings_.units) {
      if (unit.stage != stage || error.location.line != 0) continue;
      UnitShader again(unit, request_, sources_);
      std::string text;
      preprocess(again, text);
      error = describe_overlong_list(text, again.file);
    }
    return error;
  }

  const GlslRequest& request_;
  const ProgramRequest& settings_;
  Sources& sources_;
  EShMessages messages_;
  TBuiltInResource limits_{};
  std::deque<UnitShader> units_;
  std::vector<const SourceFile*> files_;
  GlslOutput result_;
};

}  // namespace

GlslOutput build_program(const GlslRequest& request, Sources& sources) { return ProgramBuild(request, sources).run(); }

}  // namespace hone::frontend
