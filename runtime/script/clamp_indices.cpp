#include "runtime/script/clamp_indices.hpp"

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/GLSL.std.450.h>

#include <array>
#include <bit>
#include <map>
#include <spirv/unified1/spirv.hpp>

#include "spirv/instructions.hpp"

namespace hone::script {
namespace {

using spirv::Words;
using Id = std::uint32_t;
using Instruction = std::span<const std::uint32_t>;

constexpr std::size_t bound_word = 3;

spv::Op opcode_of(Instruction instruction) { return static_cast<spv::Op>(instruction[0] & spv::OpCodeMask); }

void emit(Words& section, spv::Op opcode, const Words& operands) {
  section.push_back((operands.size() + 1) << spv::WordCountShift | opcode);
  section.insert(section.end(), operands.begin(), operands.end());
}

class Clamper {
 public:
  Words run(std::span<const std::uint32_t> spirv) && {
    next_id_ = spirv[bound_word];
    globals_.assign(spirv.begin(), spirv.begin() + spirv::header_words);
    for (const spirv::RawInstruction instruction : spirv::Instructions(spirv)) visit(instruction.words);
    globals_[bound_word] = next_id_;
    globals_.insert(globals_.end(), code_.begin(), code_.end());
    return std::move(globals_);
  }

 private:
  void visit(Instruction instruction) {
    const spv::Op opcode = opcode_of(instruction);
    bool has_result = false;
    bool has_type = false;
    spv::HasResultAndType(opcode, &has_result, &has_type);
    if (has_result) definitions_[instruction[has_type ? 2 : 1]] = instruction;
    if (opcode == spv::OpTypeInt && instruction[2] == 32 && instruction[3] == 0) uint_ = instruction[1];
    if (opcode == spv::OpMemoryModel) {
      const auto name = std::bit_cast<std::array<std::uint32_t, 3>>(
          std::to_array({'G', 'L', 'S', 'L', '.', 's', 't', 'd', '.', '4', '5', '0'}));
      emit(globals_, spv::OpExtInstImport, {glsl_ = next_id_++, name[0], name[1], name[2], 0});
    }
    if (opcode == spv::OpFunction && !uint_) emit(globals_, spv::OpTypeInt, {uint_ = next_id_++, 32, 0});

    Words words(instruction.begin(), instruction.end());
    if (opcode == spv::OpAccessChain || opcode == spv::OpInBoundsAccessChain) clamp_chain(words);
    Words& section = opcode == spv::OpFunction || !code_.empty() ? code_ : globals_;
    section.insert(section.end(), words.begin(), words.end());
  }

  void clamp_chain(Words& chain) {
    constexpr std::size_t base = 3;
    const Instruction pointer = type_of(chain[base]);
    Instruction type = definitions_.at(pointer[3]);
    Instruction parent;
    for (std::size_t i = base + 1; i < chain.size(); ++i) {
      const spv::Op kind = opcode_of(type);
      if (kind == spv::OpTypeVector || kind == spv::OpTypeMatrix) {
        chain[i] = clamp(chain[i], constant(type[3]));
      } else if (kind == spv::OpTypeArray) {
        chain[i] = clamp(chain[i], type[3]);
      } else if (kind == spv::OpTypeRuntimeArray && !parent.empty() &&
                 pointer[2] != spv::StorageClassPhysicalStorageBuffer) {
        const Id block_pointer = next_id_++;
        emit(globals_, spv::OpTypePointer, {block_pointer, pointer[2], parent[1]});
        const Id block = compute(spv::OpAccessChain, block_pointer, {&chain[base], &chain[i - 1]});
        chain[i] = clamp(chain[i], compute(spv::OpArrayLength, uint_, {block, literal_of(chain[i - 1])}));
      }
      parent = type;
      type = definitions_.at(type[kind == spv::OpTypeStruct ? 2 + literal_of(chain[i]) : 2]);
    }
  }

  Id clamp(Id index, Id count) {
    const Id last = compute(spv::OpISub, uint_, {to_32_bits(count), constant(1)});
    return compute(spv::OpExtInst, uint_, {glsl_, GLSLstd450SClamp, to_32_bits(index), constant(0), last});
  }

  Id to_32_bits(Id value) {
    const bool is_ours = !definitions_.contains(value);
    return is_ours || type_of(value)[2] == 32 ? value : compute(spv::OpSConvert, uint_, {value});
  }

  Id compute(spv::Op opcode, Id type, Words operands) {
    operands.insert(operands.begin(), {type, next_id_});
    emit(code_, opcode, operands);
    return next_id_++;
  }

  Id constant(std::uint32_t value) {
    emit(globals_, spv::OpConstant, {uint_, next_id_, value});
    return next_id_++;
  }

  [[nodiscard]] Instruction type_of(Id value) const { return definitions_.at(definitions_.at(value)[1]); }

  [[nodiscard]] std::uint32_t literal_of(Id constant) const {
    const Instruction definition = definitions_.at(constant);
    return opcode_of(definition) == spv::OpConstantNull ? 0 : definition[3];
  }

  std::map<Id, Instruction> definitions_;
  Words globals_;
  Words code_;
  Id next_id_ = 0;
  Id glsl_ = 0;
  Id uint_ = 0;
};

}  // namespace

Words clamp_indices(std::span<const std::uint32_t> spirv) { return Clamper().run(spirv); }

}  // namespace hone::script
