// Reads a module, and what it declares before its functions.
#define SPV_ENABLE_UTILITY_CODE
#include <algorithm>

#include "spirv/instructions.hpp"
#include "tests/random/interpreter/machine.hpp"

namespace hone::random::interpreter {

using namespace spv;

Machine::Machine(Words spirv, const Launch& launch)
    : launch_(launch), positions_(spirv[3]), types_(spirv[3]), is_shared_(spirv[3]), shared_values_(spirv[3]) {
  constexpr Word extended_with_forward_references = 4433;
  Word glsl = 0;
  for (const spirv::RawInstruction in : spirv::Instructions(spirv)) {
    const Word op = in.opcode();
    if (op == OpExtInstImport && in.string_at(1) == "GLSL.std.450") glsl = in[0];
    if (op == OpEntryPoint && in.string_at(2) == launch.entry_point) stage_ = in[0], entry_point_ = in[1];
    if (op == OpLine || op == OpNoLine || op == extended_with_forward_references || (op == OpExtInst && in[2] != glsl))
      continue;
    bool has_id = false;
    bool has_type = false;
    HasResultAndType(static_cast<Op>(op), &has_id, &has_type);
    const Word id = has_id ? in[has_type] : 0;
    positions_[id] = code_.size();
    code_.push_back({op, has_type ? in[0] : 0, id, in.operands().subspan(has_type + has_id)});
  }
  if (!entry_point_) fail("there is no entry point " + launch.entry_point);
}

std::optional<Word> Machine::decoration(Word id, Word kind, Word member) const {
  const auto found = decorations_.find({id, kind, member});
  return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

void Machine::add_member(Type& type, Word member, Word offset) const {
  type.members.push_back({member, offset, type.scalars.size()});
  for (const Type::Scalar scalar : types_[member].scalars)
    type.scalars.push_back({offset + scalar.offset, scalar.width});
  type.size = std::max(type.size, offset + types_[member].size);
}

Word Machine::with_matrix_layout(Word type, Word stride, bool is_row_major) {
  const Type& plain = types_[type];
  const Word scalar_size = plain.scalars[0].width / 8;
  Type laid_out{plain.op};
  for (Word i = 0; i < plain.members.size(); ++i) {
    const Type::Member member = plain.members[i];
    if (plain.op == OpTypeVector)
      add_member(laid_out, member.type, i * (is_row_major ? stride : scalar_size));
    else
      add_member(laid_out, with_matrix_layout(member.type, stride, is_row_major),
                 plain.op == OpTypeMatrix ? i * (is_row_major ? scalar_size : stride) : member.offset);
  }
  types_.push_back(std::move(laid_out));
  return types_.size() - 1;
}

void Machine::declare_type(const Instruction& at) {
  const Words in = at.operands;
  Type& type = types_[at.op == OpTypeForwardPointer ? in[0] : at.id];
  type.op = at.op;
  const auto make_scalar = [&](Word width) {
    type.scalars = {{0, width}};
    type.size = (width + 7) / 8;
  };
  switch (at.op) {
    case OpTypeVoid:
    case OpTypeFunction: return;
    case OpTypeBool: return make_scalar(1);
    case OpTypeInt:
    case OpTypeFloat: return make_scalar(in[0]);
    case OpTypeImage:
    case OpTypeSampler:
    case OpTypeSampledImage: return make_scalar(32);
    case OpTypePointer: type.storage_class = in[0], type.pointee = in[1]; [[fallthrough]];
    case OpTypeForwardPointer: return make_scalar(64);
    case OpTypeStruct:
      for (Word i = 0; i < in.size(); ++i) {
        const auto stride = decoration(at.id, DecorationMatrixStride, i);
        const bool is_row_major = decoration(at.id, DecorationRowMajor, i).has_value();
        add_member(type, stride ? with_matrix_layout(in[i], *stride, is_row_major) : in[i],
                   decoration(at.id, DecorationOffset, i).value_or(type.size));
      }
      return;
    default:
      const Word stride = decoration(at.id, DecorationArrayStride).value_or(types_[in[0]].size);
      const std::uint64_t count = at.op == OpTypeRuntimeArray ? objects_[object::storage].bytes.size() / stride
                                  : at.op == OpTypeArray      ? value(in[1])[0].bits
                                                              : in[1];
      for (Word i = 0; i < count; ++i) add_member(type, in[0], i * stride);
  }
}

void Machine::declare() {
  Word size_constant = 0;
  for (const Instruction& at : code_) {
    const Words in = at.operands;
    if (at.op == OpFunction) break;
    if (at.op == OpDecorate) {
      decorations_[{in[0], in[1], 0}] = in.back();
      has_relaxed_precision_ |= in[1] == DecorationRelaxedPrecision;
      if (in[1] == DecorationBuiltIn && in[2] == BuiltInWorkgroupSize) size_constant = in[0];
    } else if (at.op == OpMemberDecorate) {
      decorations_[{in[0], in[2], in[1]}] = in.back();
    } else if (at.op == OpExecutionMode && in[0] == entry_point_) {
      if (in[1] == ExecutionModeLocalSize) workgroup_size_ = in[2];
      rounds_doubles_toward_zero_ |= in[1] == ExecutionModeRoundingModeRTZ && in[2] == 64;
    } else if (at.op >= OpTypeVoid && at.op <= OpTypeForwardPointer) {
      declare_type(at);
    } else if (at.op == OpVariable) {
      globals_.push_back(at.id);
      is_shared_[at.id] = in[0] == StorageClassWorkgroup ||
                          (in[0] == StorageClassOutput && stage_ == ExecutionModelTessellationControl);
    } else if (at.type) {
      is_shared_[at.id] = true;
      value(at.id) = compute(at);
      const auto id = at.op >= OpSpecConstantTrue ? decoration(at.id, DecorationSpecId) : std::nullopt;
      if (id && launch_.constants.contains(*id)) value(at.id)[0].bits = launch_.constants.at(*id);
    }
  }
  if (size_constant) workgroup_size_ = value(size_constant)[0].bits;
}

}  // namespace hone::random::interpreter
