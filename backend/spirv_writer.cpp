#include "backend/spirv_writer.hpp"

#include <utility>

#include "ir/analysis/structure.hpp"
#include "ir/memory.hpp"

namespace hone::backend {
namespace {

using namespace ir;

constexpr Word max_id_bound = 0x3fffff;

class Section {
 public:
  void begin(Op op) {
    start_ = words.size();
    words.push_back(static_cast<Word>(op));
  }
  void end() {
    const std::size_t length = words.size() - start_;
    if (length > 0xffff) throw UnsupportedModule("an instruction has grown past SPIR-V's 65535 words");
    words[start_] |= static_cast<Word>(length) << 16;
  }
  void add(Word word) { words.push_back(word); }
  void add(std::span<const Word> more) { words.insert(words.end(), more.begin(), more.end()); }
  void instruction(Op op, std::initializer_list<Word> operands, std::span<const Word> more = {}) {
    begin(op);
    add({operands.begin(), operands.size()});
    add(more);
    end();
  }

  std::vector<Word> words;

 private:
  std::size_t start_ = 0;
};

// A debug instruction is dropped with the thing that it describes.
bool describes_nothing(Instruction debug) {
  bool result =
      debug.is(Op::DebugDeclare) && !debug.operand(3).is(Op::Variable) && !debug.operand(3).is(Op::FunctionParameter);
  // The older sets cannot declare a part of a variable, but only give its values.
  constexpr std::uint32_t first_index = 5;
  result |= debug.is(Op::DebugDeclare) && debug.operand_count() > first_index &&
            !debug.operand(0).string(0).starts_with("NonSemantic.");
  debug.for_each_operand([&](Instruction operand) { result |= operand.is_erased(); });
  return result;
}

class Writer {
 public:
  explicit Writer(Module& module) : module_(module), entries_(module) {}

  std::vector<Word> write() {
    const std::vector<Function> functions = module_.functions();
    code_.words.reserve(module_.bound() * 2);
    declarations_.words.reserve(512);
    for (const Id id : module_.globals)
      if (is_extended(module_[id].op())) list(module_[id]);
    Section preamble = write_entry_points();
    for (const Id id : module_.source_notes) write_plain(module_[id], sources_[module_[id].is(Op::ModuleProcessed)]);
    for (const Id id : module_.globals)
      if (const Instruction global(&module_, id); stands_alone(global) && !entries_[global].follows_code)
        declare(global);
    for (const Function function : functions) {
      write_function(function);
      entries_[function].state = State::written;
      write_what_follows_code();
    }
    // Annotations may bring in further constants, which may be annotated in turn.
    for (std::size_t i = 0; i < annotated_.size(); ++i) write_annotations(annotated_[i]);
    if (next_id_ > max_id_bound) throw UnsupportedModule("the module has grown past SPIR-V's limit on ids");

    Section out;
    const std::array parts{&imports_,    &preamble,     &strings_,      &sources_[0], &names_,
                           &sources_[1], &decorations_, &declarations_, &code_};
    std::size_t total = 64;
    for (const Section* part : parts) total += part->words.size();
    out.words.reserve(total);
    out.add(std::array<Word, 5>{spv::MagicNumber, module_.version, 0, next_id_, 0});
    for (const Capability capability : module_.capabilities)
      out.instruction(Op::Capability, {static_cast<Word>(capability)});
    for (const std::string& name : module_.extensions) out.instruction(Op::Extension, {}, encode_string(name));
    for (const Section* part : parts) out.add(part->words);
    return std::move(out.words);
  }

 private:
  enum class State : std::uint8_t { unseen, open, written };
  struct Entry {
    Word id = 0;
    State state = State::unseen;
    bool is_announced = false;  // by OpTypeForwardPointer
    bool is_listed = false;     // an extended instruction with a fixed place among the globals
    bool follows_code = false;
  };

  // A non-semantic instruction may not refer ahead, so one that names a function comes after it.
  void list(Instruction extended) {
    bool follows_code = false;
    extended.for_each_operand(
        [&](Instruction operand) { follows_code |= operand.is(Op::Function) || entries_.get(operand).follows_code; });
    follows_code = follows_code && extended.is(Op::ExtInst) && !is_debug_info(extended);
    entries_[extended] = {.is_listed = true, .follows_code = follows_code};
    if (follows_code) after_code_.push_back(extended);
  }

  void write_what_follows_code() {
    for (; next_after_code_ < after_code_.size(); ++next_after_code_) {
      const Instruction global = after_code_[next_after_code_];
      bool must_wait = false;
      global.for_each_operand([&](Instruction operand) {
        must_wait |= operand.is(Op::Function) && entries_.get(operand).state != State::written;
      });
      if (must_wait) return;
      if (entries_[global].state == State::unseen) write_code(global);
      entries_[global].state = State::written;
    }
  }

  Word number(Instruction instruction) {
    Word& id = entries_[instruction].id;
    if (id != 0) return id;
    if (instruction.record().annotations || instruction.flags()) annotated_.push_back(instruction);
    return id = next_id_++;
  }

  static bool is_declaration(Instruction instruction) {
    return !instruction.record().parent && !instruction.is(Op::Function) && !instruction.is(Op::FunctionParameter);
  }

  // The id of an operand, whose declaration is written first if it is the first use.
  Word use(Instruction operand) {
    const Entry entry = entries_.get(operand);
    if (entry.state == State::written) return entry.id;
    if (is_declaration(operand)) declare(operand);
    return number(operand);
  }

  // Writes a declaration after all that it depends on.
  void declare(Instruction root) {
    stack_.push_back(root);
    while (!stack_.empty()) {
      const Instruction top = stack_.back();
      const State state = entries_[top].state;
      if (state == State::unseen) {
        open(top);
        continue;
      }
      stack_.pop_back();
      if (state == State::written) continue;
      write_declaration(top);
      entries_[top].state = State::written;
      if (opcode_info(top.op()).declares_type && --open_types_ == 0) {
        stack_.insert(stack_.end(), announced_.begin(), announced_.end());
        announced_.clear();
      }
    }
  }

  void open(Instruction declaration) {
    if (declaration.is_erased()) throw InvalidModule("something that was erased is still used");
    entries_[declaration].state = State::open;
    const bool is_type = opcode_info(declaration.op()).declares_type;
    open_types_ += is_type;
    // The validator allows bitcasts of pointers to storage-only types only if they are declared ahead.
    if (declaration.has_flag(flag::forward_pointer) && declaration.is(Op::TypePointer) &&
        !Type(declaration).pointee().is_plain_data())
      announce(Type(declaration));
    if (is_extended(declaration.op())) forget_erased_operands(declaration);
    if (declaration.is_variable()) spell_null_initializer(declaration);
    const std::size_t first = stack_.size();
    if (declaration.type() && entries_.get(declaration.type()).state == State::unseen)
      stack_.push_back(declaration.type());
    const auto need = [&](Instruction operand) {
      const Entry entry = entries_.get(operand);
      if (entry.state == State::written || !is_declaration(operand)) return;
      if (entry.is_listed && entries_.get(declaration).is_listed) return;
      if (is_type && operand.has_flag(flag::forward_pointer)) return announce(Type(operand));
      if (entry.state == State::unseen) stack_.push_back(operand);
    };
    declaration.for_each_operand(need);
    for (const Instruction annotation : declaration.annotations()) annotation.for_each_operand(need);
    std::reverse(stack_.begin() + static_cast<std::ptrdiff_t>(first), stack_.end());
  }

  void announce(Type pointer) {
    if (std::exchange(entries_[pointer].is_announced, true)) return;
    declarations_.instruction(Op::TypeForwardPointer, {number(pointer), pointer.literal(0)});
    if (entries_[pointer].state == State::unseen) announced_.push_back(pointer);
  }

  // The IR spells out a scalar or vector of zeros, but Workgroup memory takes only OpConstantNull.
  void spell_null_initializer(Value variable) {
    const std::uint32_t position = initializer_position(variable);
    if (variable.type().storage_class() != StorageClass::Workgroup || variable.operand_count() <= position) return;
    if (variable.operand(position).splat_bits() == 0)
      variable.set_operand(position, module_.intern(Op::ConstantNull, variable.operand(position).type().id(), {}));
  }

  // Debug information may describe variables and functions that were optimized away.
  void forget_erased_operands(Instruction extended) {
    extended.map_operands([&](Instruction operand) {
      if (!operand.is_erased() || !is_debug_info(extended)) return operand;
      const std::array none{extended.operand(0).id(), static_cast<Word>(DebugOp::InfoNone)};
      return module_.intern(Op::ExtInst, extended.type().id(), none, 2);
    });
  }

  // The opcode for forward references needs one, and there may be none left.
  [[nodiscard]] Op opcode_of(Instruction declaration) const {
    if (!declaration.is(Op::ExtInstWithForwardRefsKHR)) return declaration.op();
    bool refers_ahead = false;
    declaration.for_each_operand(
        [&](Instruction operand) { refers_ahead |= entries_.get(operand).state != State::written; });
    return refers_ahead ? declaration.op() : Op::ExtInst;
  }

  void write_declaration(Instruction declaration) {
    Section& section = declaration.is(Op::String)          ? strings_
                       : declaration.is(Op::ExtInstImport) ? imports_
                                                           : declarations_;
    if (&section == &declarations_) {
      const SourceLocation location = module_.locations[declaration.record().location];
      if (location.file && entries_.get(module_[location.file]).state == State::unseen) {
        write_declaration(module_[location.file]);
        entries_[module_[location.file]].state = State::written;
      }
      write_line(section, location, global_line_);
    }
    section.begin(opcode_of(declaration));
    if (declaration.type()) section.add(number(declaration.type()));
    section.add(number(declaration));
    for (std::uint32_t i = 0; i < declaration.operand_count(); ++i)
      section.add(declaration.is_literal(i) ? declaration.literal(i) : number(declaration.operand(i)));
    section.end();
  }

  void add_operands(Instruction instruction, Section& section) {
    for (std::uint32_t i = 0; i < instruction.operand_count(); ++i)
      section.add(instruction.is_literal(i) ? instruction.literal(i) : use(instruction.operand(i)));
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
    for (const Instruction annotation : target.annotations()) newest_first_.push_back(annotation);
    for (; !newest_first_.empty(); newest_first_.pop_back()) {
      const Instruction annotation = newest_first_.back();
      Section& section = annotation.is(Op::Name) || annotation.is(Op::MemberName) ? names_ : decorations_;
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
    code_.add(next_id_++);
    if (wanted)
      add_operands(marker, code_);
    else
      code_.add(std::array{use(marker.operand(0)), static_cast<Word>(ending)});
    code_.end();
    current = wanted;
  }

  void write_location(Instruction instruction, SourceLocation& current) {
    if (instruction.previous().is(Op::SelectionMerge) || instruction.previous().is(Op::LoopMerge)) return;
    const SourceLocation wanted = module_.locations[instruction.record().location];
    if (!instruction.is(Op::Phi) && !instruction.is_variable()) {
      write_marker(wanted.debug_scope, current.debug_scope, DebugOp::NoScope);
      write_marker(wanted.debug_line, current.debug_line, DebugOp::NoLine);
    }
    write_line(code_, wanted, current);
  }

  void write_function(Function function) {
    Words signature{function.type().id()};
    function.for_each_operand([&](Value parameter) { signature.push_back(parameter.type().id()); });
    const Word function_type = use(module_.intern(Op::TypeFunction, 0, signature));
    SourceLocation current;
    write_line(code_, module_.locations[function.record().location], current);
    code_.instruction(Op::Function, {use(function.type()), number(function), function.literal(0), function_type});
    function.for_each_operand(
        [&](Value parameter) { code_.instruction(Op::FunctionParameter, {use(parameter.type()), number(parameter)}); });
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
    if (op == Op::CopyLogical && instruction.type() == instruction.operand(0).type()) op = Op::CopyObject;
    code_.begin(is_glsl(op) || is_debug(op) ? Op::ExtInst : op);
    if (instruction.type()) code_.add(use(instruction.type()));
    if (instruction.type() || opcode_info(op).has_result) code_.add(number(instruction));
    if (is_glsl(op)) {
      if (!glsl_set_) imports_.instruction(Op::ExtInstImport, {glsl_set_ = next_id_++}, encode_string("GLSL.std.450"));
      code_.add(std::array{glsl_set_, static_cast<Word>(op) - first_glsl_opcode});
    }
    if (op == Op::Switch) {
      for (std::uint32_t i = 0; i < instruction.operand_count(); ++i) {
        if (i >= 2 && i % 2 == 0)
          add_operands(instruction.operand(i), code_);
        else
          code_.add(use(instruction.operand(i)));
      }
    } else {
      add_operands(instruction, code_);
    }
    code_.end();
  }

  Module& module_;
  IdMap<Entry> entries_;
  Word next_id_ = 1;
  Word glsl_set_ = 0;
  std::vector<Instruction> stack_;
  std::vector<Instruction> announced_;  // pointers to define once no type is half written
  std::uint32_t open_types_ = 0;
  std::vector<Instruction> after_code_;
  std::size_t next_after_code_ = 0;
  std::vector<Instruction> annotated_;
  std::vector<Instruction> newest_first_;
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

std::vector<Word> write_spirv(Module& module) { return Writer(module).write(); }

}  // namespace hone::backend
