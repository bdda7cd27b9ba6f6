// Drops the capabilities, and their extensions, whose types or instructions are gone. Only those whose every use is
// known here are considered: one that a decoration or an operand can need always stays.
//
//   Capability Shader
//   Capability Float64
//   %unused = TypeFloat 64    =>    Capability Shader
#include <bitset>
#include <utility>

#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

enum Widths : std::uint8_t { int8 = 1, int16 = 2, int64 = 4, float8 = 8, float16 = 16, float64 = 32 };
constexpr std::uint8_t by_opcodes = 0;

struct Removable {
  Capability capability;
  std::uint8_t types = by_opcodes;  // those that need it; otherwise the opcodes do for which the grammar names it
  const char* extension = nullptr;
  Capability implied = Capability::Shader;  // which may still be needed
  std::optional<Capability> refines = {};   // it is needed wherever this one is
};

constexpr const char* storage16 = "SPV_KHR_16bit_storage";
constexpr const char* storage8 = "SPV_KHR_8bit_storage";
constexpr const char* dot_product = "SPV_KHR_integer_dot_product";

constexpr Removable removables[] = {
    {Capability::Int8, int8},
    {Capability::Int16, int16},
    {Capability::Int64, int64},
    {Capability::Int64Atomics, int64},
    {Capability::Float16, float16},
    {Capability::Float64, float64},
    {Capability::StorageBuffer16BitAccess, int16 | float16, storage16},
    {Capability::UniformAndStorageBuffer16BitAccess, int16 | float16, storage16},
    {Capability::StoragePushConstant16, int16 | float16, storage16},
    {Capability::StorageInputOutput16, int16 | float16, storage16},
    {Capability::StorageBuffer8BitAccess, int8 | float8, storage8},
    {Capability::UniformAndStorageBuffer8BitAccess, int8 | float8, storage8},
    {Capability::StoragePushConstant8, int8 | float8, storage8},
    {Capability::ImageQuery},
    {Capability::DerivativeControl},
    {Capability::SparseResidency},
    {Capability::GroupNonUniformVote, by_opcodes, nullptr, Capability::GroupNonUniform},
    {Capability::GroupNonUniformShuffle, by_opcodes, nullptr, Capability::GroupNonUniform},
    {Capability::GroupNonUniformShuffleRelative, by_opcodes, nullptr, Capability::GroupNonUniform},
    {Capability::GroupNonUniformArithmetic, by_opcodes, nullptr, Capability::GroupNonUniform},
    {Capability::GroupNonUniformQuad, by_opcodes, nullptr, Capability::GroupNonUniform},
    {Capability::ShaderClockKHR, by_opcodes, "SPV_KHR_shader_clock"},
    {Capability::DemoteToHelperInvocation, by_opcodes, "SPV_EXT_demote_to_helper_invocation"},
    {Capability::DotProduct, by_opcodes, dot_product},
    {Capability::DotProductInputAll, by_opcodes, dot_product, Capability::Shader, Capability::DotProduct},
    {Capability::DotProductInput4x8Bit, by_opcodes, dot_product, Capability::Shader, Capability::DotProduct},
    {Capability::DotProductInput4x8BitPacked, by_opcodes, dot_product, Capability::Shader, Capability::DotProduct},
};

// What the writer will emit, as far as it takes to know that about the capabilities in question.
class Contents {
 public:
  Contents(Module& module, std::span<const Removable* const> in_question)
      : is_seen_(module), in_question_(in_question) {
    for (const Id id : module.globals)
      if (const Instruction global(&module, id); stands_alone(global)) add(global);
    for (const Id id : module.execution_modes) module[id].for_each_operand([&](Instruction operand) { add(operand); });
    for (const Function function : module.functions()) {
      add(function);
      for (const Block block : function.blocks()) {
        scan_declarations();
        if (are_all_needed()) return;
        for (const Instruction instruction : block.instructions()) scan(instruction);
      }
    }
    scan_declarations();
  }

  [[nodiscard]] bool needs(const Removable& removable) const {
    if (removable.types) return types_ & removable.types;
    const auto named = static_cast<Word>(removable.refines.value_or(removable.capability));
    return std::ranges::any_of(opcodes_, [&](Op op) {
      // A ballot's bit count has a GroupOperation, for which the grammar names this capability too.
      return std::ranges::count(capability_list(opcode_info(op).capabilities), named) ||
             (op == Op::GroupNonUniformBallotBitCount && removable.capability == Capability::GroupNonUniformArithmetic);
    });
  }

 private:
  bool are_all_needed() {
    return std::exchange(has_news_, false) &&
           std::ranges::all_of(in_question_, [&](const Removable* removable) { return needs(*removable); });
  }

  void scan_declarations() {
    while (!pending_.empty()) {
      const Instruction declaration = pending_.back();
      pending_.pop_back();
      scan(declaration);
      for (const Instruction annotation : declaration.annotations()) scan(annotation);
      const bool is_float = declaration.is(Op::TypeFloat);
      if (!is_float && !declaration.is(Op::TypeInt)) continue;
      const Word width = Type(declaration).width();
      types_ |= (width <= 8 ? int8 : width == 16 ? int16 : width == 64 ? int64 : 0) << (is_float ? 3 : 0);
      has_news_ = true;
    }
  }

  void add(Instruction declaration) {
    if (!std::exchange(is_seen_[declaration], true) && !declaration.block()) pending_.push_back(declaration);
  }

  void scan(Instruction instruction) {
    is_seen_[instruction] = true;
    add(instruction.type());
    instruction.for_each_operand([&](Instruction operand) { add(operand); });
    const auto op = static_cast<std::size_t>(instruction.op());
    if (has_opcode_[op]) return;
    has_opcode_[op] = true;
    if (opcode_info(instruction.op()).capabilities.count == 0) return;
    opcodes_.push_back(instruction.op());
    has_news_ = true;
  }

  IdMap<std::uint8_t> is_seen_;
  std::span<const Removable* const> in_question_;
  bool has_news_ = false;
  std::vector<Instruction> pending_;
  std::bitset<opcode_count> has_opcode_;
  std::vector<Op> opcodes_;  // those that need a capability
  std::uint8_t types_ = 0;
};

}  // namespace

bool opt_capabilities(Module& module) {
  SmallVector<const Removable*> declared;
  for (const Removable& removable : removables)
    if (module.has_capability(removable.capability)) declared.push_back(&removable);
  if (declared.empty()) return false;
  const Contents contents(module, declared);
  bool progress = false;
  for (const Removable* const entry : declared) {
    const Removable& removable = *entry;
    if (contents.needs(removable)) continue;
    std::erase(module.capabilities, removable.capability);
    // The capabilities that it implied may still be needed.
    module.add_capability(Capability::Shader);
    if (removable.capability == Capability::DotProductInput4x8Bit && contents.needs({Capability::Int8, int8}))
      module.add_capability(Capability::Int8);
    module.add_capability(removable.implied);
    if (removable.extension) std::erase(module.extensions, removable.extension);
    progress = true;
  }
  return progress;
}

}  // namespace hone::passes
