#include "frontend/reader/spirv_reader.hpp"

#include <utility>

#include "frontend/reader/declarations.hpp"
#include "frontend/reader/operand_decoder.hpp"
#include "ir/debug_info.hpp"
#include "ir/memory.hpp"
#include "ir/unreachable_blocks.hpp"
#include "ir/verify/structure.hpp"
#include "spirv/instructions.hpp"

namespace hone::frontend {
namespace {

using namespace ir;

using spirv::header_words;

enum class ExtendedSet : std::uint8_t { unknown, glsl, shader_debug, opencl_debug, early_debug, ids_only };

Flags flag_for(Decoration decoration) {
  switch (decoration) {
    case Decoration::NoContraction: return flag::no_contraction;
    case Decoration::RelaxedPrecision: return flag::relaxed_precision;
    case Decoration::NonUniform: return flag::non_uniform;
    case Decoration::NoSignedWrap: return flag::no_signed_wrap;
    case Decoration::NoUnsignedWrap: return flag::no_unsigned_wrap;
    default: return 0;
  }
}

class Reader {
 public:
  Reader(std::span<const Word> words, Module& module)
      : words_(words),
        module_(module),
        ids_(module, words[3], words.size()),
        decoder_(ids_),
        sets_(module),
        depths_(module) {}

  void read() {
    module_.version = words_[1];
    if (module_.version >> 16 != 1 || module_.version_at_least(7))
      throw UnsupportedModule("SPIR-V " + std::to_string(module_.version >> 16) + "." +
                              std::to_string(module_.version >> 8 & 0xff) + " is not a version that Hone knows");
    module_.expect_input(words_.size());
    const spirv::Instructions instructions(words_);
    // Framing comes first: a cut-off module is an error, even if it also has something unknown.
    std::size_t at = instructions.end_offset();
    const auto place = [&] {
      const spirv::RawInstruction instruction{words_.subspan(at, 1)};
      const char* name = instruction.opcode() < first_glsl_opcode ? name_of(instruction.op()) : "";
      return (*name ? std::string("Op") + name : "the instruction") + " at word " + std::to_string(at) + ": ";
    };
    try {
      if (at != words_.size())
        throw InvalidModule(words_[at] >> spv::WordCountShift ? "the module ends inside it" : "its word count is 0");
      for (const spirv::RawInstruction instruction : instructions) {
        at = instruction.offset;
        read_instruction(instruction.opcode(), instruction.operands());
      }
    } catch (const InvalidModule& error) {
      throw InvalidModule(place() + error.what());
    } catch (const UnsupportedModule& error) {
      throw UnsupportedModule(place() + error.what());
    }
    finish();
  }

  Instruction instruction_for(Word id) { return ids_[id]; }

 private:
  void finish() {
    if (function_) throw InvalidModule("the module ends inside a function");
    if (!has_memory_model_) throw InvalidModule("the module has no OpMemoryModel");
    if (module_.entry_points.empty() && !module_.has_capability(Capability::Linkage))
      throw InvalidModule("the module has no entry point");
    // Another module may pass a pointer to coherent memory.
    module_.has_ordered_memory |= module_.has_capability(Capability::Linkage);
    for (const Instruction early : ids_.used_before_definition())
      if (early.is_erased() && early.current() == early)
        throw InvalidModule("id " + std::to_string(ids_.input_id(early.id())) + " is used but never defined");
    for (const Instruction group : groups_) group.erase();
    for (const Function function : module_.functions()) remove_unreachable_blocks(function);
    verify_structure(module_);
    // Older compilers broke these rules, and drivers took their output. Passes could change what such code does.
    for (const Function function : module_.functions())
      if (const auto fault = find_illegal_branch(function)) throw UnsupportedModule(*fault);
  }

  void read_instruction(Word opcode, std::span<const Word> words) {
    const auto op = static_cast<Op>(opcode);
    const OpcodeInfo& info = opcode_info(op);
    if (opcode >= first_glsl_opcode || !*info.name)
      throw UnsupportedModule("opcode " + std::to_string(opcode) +
                              " is not in the SPIR-V grammar that Hone was built with");
    if (words.size() < std::size_t{info.has_type} + info.has_result) throw InvalidModule("an operand is missing");
    type_ = Type(info.has_type ? ids_[words[0]] : module_[0]);
    if (info.has_type && !opcode_info(type_.op()).declares_type) throw InvalidModule("its result type is not a type");
    result_ = info.has_result ? words[info.has_type] : 0;
    if (info.has_result && result_ == 0) throw InvalidModule("its result id is 0");
    words = words.subspan(info.has_type + info.has_result);

    switch (op) {
      case Op::Nop: return;
      case Op::EntryPoint: return read_entry_point(words);
      case Op::GroupDecorate:
      case Op::GroupMemberDecorate: return apply_group(op, words);
      case Op::ExtInst:
      case Op::ExtInstWithForwardRefsKHR: return read_extended(op, words);
      case Op::Switch: return read_switch(words);
      default: decoder_.decode(op, words);
    }
    if (block_ && is_known(op)) return append(define(op));
    if (!read_structure(op) && !read_preamble(op)) add(op);
  }

  [[nodiscard]] const Operands& operands() const { return decoder_.operands; }

  // Fills in the result's instruction, or makes one, from the decoded operands.
  Instruction define(Op op) {
    if (!result_) return module_.create(op, type_, decoder_.operands);
    if (!ids_.contains(result_)) return ids_.add(result_, module_.create(op, type_, decoder_.operands));
    const Instruction instruction = ids_[result_];
    if (!instruction.is_erased()) throw InvalidModule("id " + std::to_string(result_) + " is defined twice");
    instruction.rewrite(op, decoder_.operands);
    instruction.set_type(type_);
    return instruction;
  }

  LocationId current_location() {
    if (location_changed_) {
      const bool is_known = location_.file || location_.debug_line || location_.debug_scope;
      location_index_ = is_known ? static_cast<std::uint32_t>(module_.locations.size()) : 0;
      if (is_known) module_.locations.push_back(location_);
      location_changed_ = false;
    }
    return location_index_;
  }

  SourceLocation& edit_location() {
    location_changed_ = true;
    return location_;
  }

  void set_depth(Instruction nested, std::uint32_t depth, const char* what) {
    if (depth > max_nesting)
      throw UnsupportedModule(std::string(what) + " nest deeper than " + std::to_string(max_nesting));
    depths_[nested] = static_cast<std::uint16_t>(depth);
  }

  void append(Instruction instruction) {
    instruction.set_location(current_location());
    module_.float_rules.tests_finiteness |= instruction.is(Op::IsNan) || instruction.is(Op::IsInf);
    module_.input_size += !is_debug(instruction.op());
    if (instruction.is(Op::Phi)) instruction.set_flags(module_.flags_for_phi(instruction.flags()));
    if (class_of(instruction.op()) == spirv::OpcodeClass::image && is_ordered_sample(instruction)) instruction.pin();
    if (is_access_chain(instruction))
      set_depth(instruction, depths_.get(AccessChain(instruction).base()) + 1, "access chains");
    Instruction before;
    if (instruction.is(Op::Phi) || instruction.is_variable()) {
      // Debug instructions may come between these in SPIR-V, but not in the IR.
      before = last_leading_ ? last_leading_.next() : block_.first();
      last_leading_ = instruction;
    }
    module_.link(instruction, block_, before);
    if (!is_terminator(instruction.op())) return;
    block_ = {};
    last_leading_ = {};
    if (location_index_) edit_location() = {};
  }

  void add(Op op) {
    if (op == Op::Undef || op == Op::PoisonKHR) return define(op).replace_with(module_.intern(op, type_));
    if (op == Op::ConstantNull && type_.scalar().is_scalar() && type_.is_plain_data())
      return define(op).replace_with(module_.null_constant(type_));
    if (block_) {
      const Instruction instruction = define(op);
      if (instruction.is_constant() || instruction.is_spec_constant() || opcode_info(op).declares_type)
        throw InvalidModule("it is inside a function");
      return append(instruction);
    }
    if (!is_extended(op) && (function_ || (is_known(op) && op != Op::Variable)))
      throw InvalidModule("it is outside a block");
    if (!result_) throw UnsupportedModule("Hone does not know where this instruction belongs");
    declare(op, is_extended(op));
  }

  void declare(Op op, bool may_refer_ahead) {
    std::uint32_t depth = 0;
    for (std::size_t i = 0; i < operands().size() && !may_refer_ahead; ++i) {
      if (decoder_.operands.is_literal(i)) continue;
      const Instruction operand = module_[operands()[i]];
      if (operand.is_erased() && !Type(operand).is_forward_pointer())
        throw InvalidModule("it uses id " + std::to_string(ids_.input_id(operand.id())) + " before its definition");
      depth = std::max<std::uint32_t>(depth, depths_.get(operand) + 1);
    }
    const Instruction declared = define(op);
    const bool is_type = opcode_info(op).declares_type;
    check_declaration(declared);
    if ((is_type || declared.is_constant()) && !Type(declared).is_forward_pointer())
      set_depth(declared, depth, "types");
    if (declared.is_variable()) declared.set_location(current_location());
    if (is_shareable(declared)) {
      const Instruction first = module_.intern(declared);
      if (first != declared && !Type(declared).is_forward_pointer()) return declared.replace_with(first);
      declared.set_flags(0);
    }
    module_.globals.push_back(declared.id());
  }

  // It is listed among the globals, so that each of module.functions() has code.
  void import_function() {
    if (!function_.has_decoration(Decoration::LinkageAttributes) || module_.is_entry_point(function_) ||
        !early_debug_.empty())
      throw UnsupportedModule("a function is declared without a body");
    module_.function_ids.pop_back();
    module_.globals.push_back(function_.id());
  }

  bool read_structure(Op op) {
    switch (op) {
      case Op::Function: {
        if (function_) throw InvalidModule("the previous function has no end");
        // The function type follows from the parameters.
        decoder_.operands.pop_back();
        function_ = Function(define(op));
        function_.set_location(current_location());
        module_.function_ids.push_back(function_.id());
        return true;
      }
      case Op::FunctionParameter: {
        if (!function_ || function_.entry()) throw InvalidModule("it is not at the start of a function");
        if (function_.parameter_count() >= 1024) throw UnsupportedModule("a function has more than 1024 parameters");
        function_.set_operands(function_.operands().add(define(op)));
        return true;
      }
      case Op::Label:
        if (!function_ || block_)
          throw InvalidModule(block_ ? "the previous block has no terminator" : "it is outside a function");
        block_ = Block(define(op));
        module_.link(block_, function_);
        for (const Instruction debug : std::exchange(early_debug_, {})) append(debug);
        return true;
      case Op::FunctionEnd:
        if (!function_ || block_) throw InvalidModule(block_ ? "the last block has no terminator" : "it ends nothing");
        if (!function_.entry()) import_function();
        function_ = {};
        return true;
      case Op::Line:
        edit_location().file = operands()[0];
        location_.line = operands()[1];
        location_.column = operands()[2];
        if (!module_[location_.file].is(Op::String)) throw InvalidModule("its file is not a string");
        return true;
      case Op::NoLine: edit_location().file = 0; return true;
      default: return false;
    }
  }

  bool read_preamble(Op op) {
    switch (op) {
      case Op::Capability: module_.add_capability(static_cast<Capability>(operands()[0])); return true;
      case Op::Extension: module_.extensions.push_back(define(op).string()); return true;
      case Op::ExtInstImport: import_set(define(op)); return true;
      case Op::MemoryModel:
        module_.addressing_model = static_cast<spv::AddressingModel>(operands()[0]);
        module_.memory_model = static_cast<spv::MemoryModel>(operands()[1]);
        has_memory_model_ = true;
        if (module_.has_capability(Capability::Kernel))
          throw UnsupportedModule("this is an OpenCL kernel, not a shader");
        return true;
      case Op::ExecutionMode:
      case Op::ExecutionModeId: note_float_mode(static_cast<spv::ExecutionMode>(operands()[1])); [[fallthrough]];
      case Op::SamplerImageAddressingModeNV: module_.execution_modes.push_back(define(op).id()); return true;
      case Op::String: define(op); return true;
      case Op::Source:
      case Op::SourceContinued:
      case Op::SourceExtension:
      case Op::ModuleProcessed: module_.source_notes.push_back(define(op).id()); return true;
      case Op::DecorationGroup: groups_.push_back(define(op)); return true;
      case Op::TypeForwardPointer:
        if (module_[operands()[0]].is_erased()) Type(module_[operands()[0]]).make_forward_pointer();
        return true;
      case Op::Name:
      case Op::MemberName:
      case Op::Decorate:
      case Op::DecorateId:
      case Op::DecorateString:
      case Op::MemberDecorate:
      case Op::MemberDecorateString:
      case Op::MemberDecorateIdEXT:
        annotate(module_[operands()[0]], op, Operands().add_all(decoder_.operands, 1));
        return true;
      default: return false;
    }
  }

  void note_float_mode(spv::ExecutionMode mode) {
    using enum spv::ExecutionMode;
    constexpr auto fast_math_default = static_cast<spv::ExecutionMode>(6028);
    constexpr std::array float_controls{DenormPreserve,  DenormFlushToZero, SignedZeroInfNanPreserve,
                                        RoundingModeRTE, RoundingModeRTZ,   fast_math_default};
    FloatRules& rules = module_.float_rules;
    if (mode == DenormFlushToZero) rules.fold_denormals = false;
    if (mode == RoundingModeRTZ) rules.fold_inexact = false;
    rules.has_fast_math_default |= mode == fast_math_default;
    rules.exact |= std::ranges::count(float_controls, mode) != 0;
  }

  void annotate(Instruction target, Op op, const Operands& annotation) {
    if (op == Op::Decorate || op == Op::MemberDecorate) {
      const auto decoration = static_cast<Decoration>(annotation[op == Op::MemberDecorate]);
      module_.has_ordered_memory |= decoration == Decoration::Volatile || decoration == Decoration::Coherent;
      // What feeds an invariant output must be computed alike in every shader.
      if (decoration == Decoration::Invariant) {
        module_.has_invariant = module_.float_rules.exact = true;
        module_.float_rules.fold_inexact = false;
      }
      module_.float_rules.has_precise |= decoration == Decoration::NoContraction;
      const Flags flags = decoration == Decoration::FPFastMathMode
                              ? flag::pack_fast_math(annotation[annotation.size() - 1])
                              : flag_for(decoration);
      if (op == Op::Decorate && flags) return target.add_flags(flags);
    }
    // A group may repeat what its target already has.
    if (!groups_.empty() && op == Op::Decorate && target.has_decoration(static_cast<Decoration>(annotation[0]))) return;
    target.annotate(op, annotation);
  }

  void apply_group(Op op, std::span<const Word> words) {
    if (words.empty() || !ids_[words[0]].is(Op::DecorationGroup)) throw InvalidModule("it names no decoration group");
    const Instruction group = ids_[words[0]];
    const std::size_t step = op == Op::GroupMemberDecorate ? 2 : 1;
    for (std::size_t i = 1; i + step <= words.size(); i += step) {
      const Instruction target = ids_[words[i]];
      if (step == 1) target.add_flags(group.flags());
      if (step == 2 && group.has_flag(flag::relaxed_precision))
        target.decorate_member(words[i + 1], Decoration::RelaxedPrecision);
      for (const Annotation annotation : group.annotations()) {
        if (annotation.is_name()) continue;
        if (module_.bound() > 64 * words_.size()) throw UnsupportedModule("decoration groups expand too far");
        const Operands copy = annotation.operands();
        const Op member_op = annotation.is(Op::DecorateString) ? Op::MemberDecorateString : Op::MemberDecorate;
        if (step == 1)
          annotate(target, annotation.op(), copy);
        else
          annotate(target, member_op, Operands{Literal(words[i + 1])}.add_literals(copy.words()));
      }
    }
  }

  void read_entry_point(std::span<const Word> words) {
    std::size_t name_end = 2;
    while (name_end < words.size() && !ends_string(words[name_end])) ++name_end;
    name_end = std::min(name_end + 1, words.size());
    decoder_.decode(Op::EntryPoint, words.first(name_end));
    EntryPoint entry{static_cast<spv::ExecutionModel>(words[0]), operands()[1], define(Op::EntryPoint).string(2), {}};
    for (const Word id : words.subspan(name_end)) entry.interface.push_back(ids_[id].id());
    module_.entry_points.push_back(std::move(entry));
  }

  // Case values become constants, so that every operand is an id.
  void read_switch(std::span<const Word> words) {
    if (words.size() < 2 || !block_) throw InvalidModule(block_ ? "an operand is missing" : "it is outside a block");
    decoder_.decode_with_mask(words.first(2), 0);
    const Type type = ids_[words[0]].type();
    if (!type.is_int()) throw InvalidModule("its selector is not an integer");
    const std::size_t step = type.width() > 32 ? 3 : 2;
    if ((words.size() - 2) % step != 0) throw InvalidModule("a case has no target");
    for (std::size_t i = 2; i < words.size(); i += step) {
      const std::uint64_t high = step == 3 ? words[i + 1] : 0;
      decoder_.operands.add(module_.constant(type, high << 32 | words[i]));
      decoder_.operands.add(ids_[words[i + step - 1]]);
    }
    append(define(Op::Switch));
  }

  void import_set(Instruction import) {
    const std::string name = import.string();
    ExtendedSet& set = sets_[import];
    if (name.starts_with("NonSemantic.") || name.starts_with("SPV_AMD_")) set = ExtendedSet::ids_only;
    if (is_debug_info_set(name))
      set = name.starts_with("OpenCL") ? ExtendedSet::opencl_debug : ExtendedSet::shader_debug;
    if (name == "DebugInfo") set = ExtendedSet::early_debug;
    if (name == "GLSL.std.450") set = ExtendedSet::glsl;
  }

  void read_extended(Op op, std::span<const Word> words) {
    if (words.size() < 2 || !ids_[words[0]].is(Op::ExtInstImport)) throw InvalidModule("it names no instruction set");
    const ExtendedSet set = sets_.get(ids_[words[0]]);
    const Word number = words[1];
    if (set == ExtendedSet::unknown)
      throw UnsupportedModule("Hone does not know the instruction set " + ids_[words[0]].string());
    if (set == ExtendedSet::glsl) {
      if (number == 0 || number >= first_debug_opcode - first_glsl_opcode)
        throw UnsupportedModule("GLSL.std.450 has no instruction " + std::to_string(number));
      if (!block_) throw InvalidModule("it is outside a block");
      op = static_cast<Op>(first_glsl_opcode + number);
      decoder_.decode(op, words.subspan(2));
      return append(define(op));
    }
    const bool has_literals = set == ExtendedSet::opencl_debug || set == ExtendedSet::early_debug;
    decoder_.decode_with_mask(
        words, 2 | (has_literals ? spirv::debug_literal_mask(set == ExtendedSet::opencl_debug, number) << 2 : 0));
    if (set == ExtendedSet::ids_only) return add(op);
    const auto debug_op = static_cast<DebugOp>(number);
    switch (debug_op) {
      case DebugOp::Scope:
      case DebugOp::NoScope: {
        const Id scope = define(Op::ExtInst).id();
        edit_location().debug_scope = debug_op == DebugOp::Scope ? scope : 0;
        return;
      }
      case DebugOp::Line:
      case DebugOp::NoLine: {
        const Id line = define(Op::ExtInst).id();
        edit_location().debug_line = debug_op == DebugOp::Line ? line : 0;
        return;
      }
      case DebugOp::Declare: return add_local_debug(Op::DebugDeclare, op);
      case DebugOp::Value: return add_local_debug(Op::DebugValue, op);
      case DebugOp::FunctionDefinition: return add_local_debug(Op::DebugFunctionDefinition, op);
      default: return declare(op, true);
    }
  }

  // OpenCL.DebugInfo.100 may describe parameters before the function's first block.
  void add_local_debug(Op local, Op extended) {
    if (function_ && !function_.entry()) return early_debug_.push_back(define(local));
    add(block_ ? local : extended);
  }

  std::span<const Word> words_;
  Module& module_;
  IdTable ids_;
  OperandDecoder decoder_;
  IdMap<ExtendedSet> sets_;
  IdMap<std::uint16_t> depths_;
  std::vector<Instruction> groups_;
  bool has_memory_model_ = false;

  Type type_;
  Word result_ = 0;
  Function function_;
  Block block_;
  Instruction last_leading_;  // the block's last phi or variable
  std::vector<Instruction> early_debug_;
  SourceLocation location_;
  LocationId location_index_ = 0;
  bool location_changed_ = false;
};

}  // namespace

void read_spirv(std::span<const Word> words, Module& module) { read_spirv(words, module, {}); }

std::vector<Instruction> read_spirv(std::span<const Word> words, Module& module, std::span<const Word> wanted_ids) {
  if (words.size() < header_words) throw InvalidModule("the module is shorter than a SPIR-V header");
  std::vector<Word> swapped;
  if (words[0] != spv::MagicNumber && spirv::is_binary(spirv::as_bytes(words))) {
    swapped = spirv::words_from_bytes(spirv::as_bytes(words));
    words = swapped;
  }
  if (words[0] != spv::MagicNumber) throw InvalidModule("the module does not start with SPIR-V's magic number");
  Reader reader(words, module);
  reader.read();
  std::vector<Instruction> wanted;
  for (const Word id : wanted_ids) wanted.push_back(reader.instruction_for(id));
  return wanted;
}

}  // namespace hone::frontend
