#include "backend/spirv_writer.hpp"

#include <utility>

#include "backend/declaration_order.hpp"
#include "backend/section.hpp"
#include "backend/spelling.hpp"
#include "ir/analysis/structure.hpp"
#include "ir/debug_info.hpp"

namespace hone::backend {
namespace {

using namespace ir;

constexpr Word max_id_bound = 0x3fffff;

// A debug instruction is dropped with the thing that it describes.
bool describes_nothing(Instruction debug) {
  bool result = false;
  if (debug.is(Op::DebugDeclare)) {
    const DebugVariable declaration(debug);
    result = !declaration.subject().is(Op::Variable) && !declaration.subject().is(Op::FunctionParameter);
    // The older sets cannot declare a part of a variable, but only give its values.
    result |= declaration.has_indices() && !Extended(debug).is_non_semantic();
  }
  debug.for_each_operand([&](Instruction operand) { result |= operand.is_erased(); });
  return result;
}

class Writer {
 public:
  Writer(Module& module, IdStyle style) : module_(module), order_(module), entries_(module), ids_(module, style) {}

  std::vector<Word> write(std::span<const TypedFunction> functions) {
    code_.words.reserve(module_.bound() * 2);
    declarations_.words.reserve(512);
    for (const Id id : module_.globals)
      if (module_[id].is(Op::ExtInst)) note_if_it_follows_code(module_[id]);
    Section preamble = write_entry_points();
    for (const Id id : module_.source_notes) write_plain(module_[id], sources_[module_[id].is(Op::ModuleProcessed)]);
    for (const Id id : module_.globals)
      if (const Instruction global(&module_, id);
          stands_alone(global) && is_declaration(global) && !entries_[global].follows_code)
        declare(global);
    for (const auto& [function, signature] : functions) {
      write_function(function, signature);
      entries_[function].is_written = true;
      write_what_follows_code();
    }
    // Annotations may bring in further constants, which may be annotated in turn.
    for (std::size_t i = 0; i < annotated_.size(); ++i) write_annotations(annotated_[i]);
    if (ids_.bound() > max_id_bound) throw UnsupportedModule("the module has grown past SPIR-V's limit on ids");

    Section out;
    const std::array parts{&imports_,    &preamble,     &strings_,      &sources_[0], &names_,
                           &sources_[1], &decorations_, &declarations_, &code_};
    std::size_t total = 64;
    for (const Section* part : parts) total += part->words.size();
    out.words.reserve(total);
    out.add(std::array<Word, 5>{spv::MagicNumber, module_.version, 0, ids_.bound(), 0});
    for (const Capability capability : module_.capabilities)
      out.instruction(Op::Capability, {static_cast<Word>(capability)});
    for (const std::string& name : module_.extensions) out.instruction(Op::Extension, {}, encode_string(name));
    for (const Section* part : parts) out.add(part->words);
    return std::move(out.words);
  }

 private:
  struct Entry {
    Word id = 0;
    bool is_written = false;
    bool follows_code = false;
  };

  // A non-semantic instruction may not refer ahead, so one that names a function comes after it.
  void note_if_it_follows_code(Instruction extended) {
    bool names_code = false;
    extended.for_each_operand(
        [&](Instruction operand) { names_code |= operand.is(Op::Function) || entries_.get(operand).follows_code; });
    if (!names_code || is_debug_info(extended)) return;
    entries_[extended].follows_code = true;
    after_code_.push_back(extended);
  }

  void write_what_follows_code() {
    for (; next_after_code_ < after_code_.size(); ++next_after_code_) {
      const Instruction global = after_code_[next_after_code_];
      bool must_wait = false;
      global.for_each_operand(
          [&](Instruction operand) { must_wait |= operand.is(Op::Function) && !entries_.get(operand).is_written; });
      if (must_wait) return;
      if (!std::exchange(entries_[global].is_written, true)) write_code(global);
    }
  }

  Word number(Instruction instruction) {
    Word& id = entries_[instruction].id;
    if (id != 0) return id;
    if (instruction.is_annotated() || instruction.flags()) annotated_.push_back(instruction);
    return id = ids_.take(instruction);
  }

  // The id of an operand, whose declaration is written first if it is the first use.
  Word use(Instruction operand) {
    const Entry entry = entries_.get(operand);
    return entry.is_written || (entry.id && operand.is_in_function()) ? entry.id : use_first(operand);
  }

  [[gnu::noinline]] Word use_first(Instruction operand) {
    if (is_declaration(operand)) declare(operand);
    return number(operand);
  }

  void declare(Instruction root) {
    for (const auto& [declaration, is_forward] : order_.steps_for(root)) {
      if (is_forward)
        declarations_.instruction(Op::TypeForwardPointer,
                                  {number(declaration), static_cast<Word>(Type(declaration).storage_class())});
      else
        write_declaration(declaration);
    }
  }

  [[nodiscard]] Op opcode_of(Instruction declaration) const {
    if (declaration.is_poison()) return Op::Undef;
    if (!declaration.is(Op::ExtInstWithForwardRefsKHR)) return declaration.op();
    // The opcode for forward references needs one, and there may be none left.
    bool refers_ahead = false;
    declaration.for_each_operand([&](Instruction operand) { refers_ahead |= !entries_.get(operand).is_written; });
    return refers_ahead ? declaration.op() : Op::ExtInst;
  }

  void write_declaration(Instruction declaration) {
    if (entries_.get(declaration).is_written) return;
    Section& section = declaration.is(Op::String)          ? strings_
                       : declaration.is(Op::ExtInstImport) ? imports_
                                                           : declarations_;
    if (&section == &declarations_) {
      const SourceLocation location = module_.locations[declaration.location()];
      if (location.file) write_declaration(module_[location.file]);
      write_line(section, location, global_line_);
    }
    section.begin(opcode_of(declaration));
    if (declaration.type()) section.add(number(declaration.type()));
    section.add(number(declaration));
    for (std::uint32_t i = 0; i < declaration.operand_count(); ++i)
      section.add(declaration.is_literal(i) ? declaration.literal(i) : number(declaration.operand(i)));
    section.end();
    entries_[declaration].is_written = true;
  }

  void add_operands(Instruction instruction, Section& section) {
    instruction.for_each_operand_or_literal(
        [&](Operand item) { section.add(item.is_literal() ? item.word() : use(item.instruction())); });
  }

  void write_plain(Instruction instruction, Section& section) {
    section.begin(instruction.op());
    add_operands(instruction, section);
    section.end();
  }

  Section write_entry_points() {
    Section section;
    section.instruction(Op::MemoryModel,
                        {static_cast<Word>(module_.addressing_model), static_cast<Word>(module_.memory_model)});
    for (const Id id : module_.execution_modes)
      if (module_[id].is(Op::SamplerImageAddressingModeNV)) write_plain(module_[id], section);
    for (const EntryPoint& entry : module_.entry_points) {
      section.begin(Op::EntryPoint);
      section.add(std::array{static_cast<Word>(entry.model), number(module_[entry.function])});
      section.add(encode_string(entry.name));
      for (const Id id : entry.interface)
        if (!module_[id].is_erased()) section.add(number(module_[id]));
      section.end();
    }
    for (const Id id : module_.execution_modes) {
      const Instruction mode = module_[id];
      if (mode.is(Op::ExecutionMode) || mode.is(Op::ExecutionModeId)) write_plain(mode, section);
    }
    return section;
  }

  void write_annotations(Instruction target) {
    const Word id = number(target);
    const auto decorate = [&](Flags present, Decoration decoration) {
      if (target.has_flag(present)) decorations_.instruction(Op::Decorate, {id, static_cast<Word>(decoration)});
    };
    decorate(flag::relaxed_precision, Decoration::RelaxedPrecision);
    decorate(flag::no_contraction, Decoration::NoContraction);
    decorate(flag::non_uniform, Decoration::NonUniform);
    decorate(flag::no_signed_wrap, Decoration::NoSignedWrap);
    decorate(flag::no_unsigned_wrap, Decoration::NoUnsignedWrap);
    if (target.has_flag(flag::fast_math))
      decorations_.instruction(
          Op::Decorate, {id, static_cast<Word>(Decoration::FPFastMathMode), flag::unpack_fast_math(target.flags())});

    newest_first_.clear();
    for (const Annotation annotation : target.annotations()) newest_first_.push_back(annotation);
    for (; !newest_first_.empty(); newest_first_.pop_back()) {
      const Annotation annotation = newest_first_.back();
      Section& section = annotation.is_name() ? names_ : decorations_;
      section.begin(annotation.op());
      section.add(id);
      add_operands(annotation, section);
      section.end();
    }
  }

  void write_line(Section& section, const SourceLocation& wanted, SourceLocation& current) {
    if (wanted.file == current.file &&
        (!wanted.file || (wanted.line == current.line && wanted.column == current.column)))
      return;
    if (wanted.file)
      section.instruction(Op::Line, {use(module_[wanted.file]), wanted.line, wanted.column});
    else
      section.instruction(Op::NoLine, {});
    current.file = wanted.file;
    current.line = wanted.line;
    current.column = wanted.column;
  }

  // A DebugScope or DebugLine, or its end. Each one written needs an id of its own.
  void write_marker(Id wanted, Id& current, DebugOp ending) {
    if (wanted == current) return;
    const Instruction marker = module_[wanted ? wanted : current];
    code_.begin(Op::ExtInst);
    code_.add(use(marker.type()));
    code_.add(ids_.take(marker));
    if (wanted)
      add_operands(marker, code_);
    else
      code_.add(std::array{use(Extended(marker).set()), static_cast<Word>(ending)});
    code_.end();
    current = wanted;
  }

  void write_location(Instruction instruction, SourceLocation& current) {
    if (instruction.previous().is(Op::SelectionMerge) || instruction.previous().is(Op::LoopMerge)) return;
    const SourceLocation wanted = module_.locations[instruction.location()];
    if (!instruction.is(Op::Phi) && !instruction.is_variable()) {
      write_marker(wanted.debug_scope, current.debug_scope, DebugOp::NoScope);
      write_marker(wanted.debug_line, current.debug_line, DebugOp::NoLine);
    }
    write_line(code_, wanted, current);
  }

  void write_function(Function function, Type signature) {
    const Word function_type = use(signature);
    SourceLocation current;
    write_line(code_, module_.locations[function.location()], current);
    code_.instruction(Op::Function, {use(function.type()), number(function), function.control(), function_type});
    function.for_each_operand(
        [&](Value parameter) { code_.instruction(Op::FunctionParameter, {use(parameter.type()), number(parameter)}); });
    if (!function.entry()) return code_.instruction(Op::FunctionEnd, {});
    const bool has_locations = module_.locations.size() > 1;
    for (const Block block : block_order(function).blocks()) {
      code_.instruction(Op::Label, {number(block)});
      for (const Instruction instruction : block.instructions()) {
        if (is_debug(instruction.op()) && describes_nothing(instruction)) continue;
        if (has_locations) write_location(instruction, current);
        write_code(instruction);
      }
      current = {};
    }
    code_.instruction(Op::FunctionEnd, {});
  }

  void write_code(Instruction instruction) {
    Op op = instruction.op();
    // Interning may have made one type of two.
    if (op == Op::CopyLogical && instruction.type() == Unary(instruction).source().type()) op = Op::CopyObject;
    code_.begin(is_glsl(op) || is_debug(op) ? Op::ExtInst : op);
    if (instruction.type()) code_.add(use(instruction.type()));
    if (instruction.type() || opcode_info(op).has_result) code_.add(number(instruction));
    if (is_glsl(op)) {
      if (!glsl_set_)
        imports_.instruction(Op::ExtInstImport, {glsl_set_ = ids_.take({})}, encode_string("GLSL.std.450"));
      code_.add(std::array{glsl_set_, static_cast<Word>(op) - first_glsl_opcode});
    }
    if (const auto branch = instruction.as<Switch>()) {
      code_.add(use(branch.selector()));
      code_.add(use(branch.default_target()));
      for (const auto [constant, target] : branch.cases()) {
        add_operands(constant, code_);
        code_.add(use(target));
      }
    } else {
      add_operands(instruction, code_);
    }
    code_.end();
  }

  Module& module_;
  DeclarationOrder order_;
  IdMap<Entry> entries_;
  Numbering ids_;
  Word glsl_set_ = 0;

  std::vector<Instruction> after_code_;
  std::size_t next_after_code_ = 0;
  std::vector<Instruction> annotated_;
  std::vector<Annotation> newest_first_;
  SourceLocation global_line_;

  Section imports_;
  Section strings_;
  std::array<Section, 2> sources_;  // before and after the names
  Section names_;
  Section decorations_;
  Section declarations_;
  Section code_;
};

}  // namespace

std::vector<Word> write_spirv(Module& module, IdStyle style) {
  const std::vector<TypedFunction> functions = spell_for_spirv(module);
  return Writer(module, style).write(functions);
}

}  // namespace hone::backend
