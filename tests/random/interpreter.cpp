// A value is the flat list of its scalars. Memory is bytes; without decorations, members are packed.
#define SPV_ENABLE_UTILITY_CODE
#include "tests/random/interpreter.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <deque>
#include <map>
#include <stdexcept>

#include "spirv/instructions.hpp"
#include "tests/random/generators.hpp"
#include "tests/random/interpreter_lanes.hpp"

namespace hone::random {
namespace {

using namespace spv;
using Word = std::uint32_t;
using Words = std::span<const Word>;
using Value = std::vector<Lane>;  // a pointer is {object, byte offset}

constexpr std::uint32_t max_steps = 1 << 22;

struct Instruction {
  Word op = 0;
  Word type = 0;
  Word id = 0;
  Words operands;
};

struct Type {
  struct Scalar {
    Word offset;
    Word width;
  };
  struct Member {
    Word type;
    Word offset;
    std::size_t first_scalar;
  };
  std::vector<Scalar> scalars;
  std::vector<Member> members;
  Word size = 0;
  Word pointee = 0;
};

struct Object {
  std::vector<std::uint8_t> bytes;
  std::vector<bool> is_defined;
};

struct Invocation {
  Word index = 0;
  std::vector<Value> values;                        // by id: nothing recurses
  std::vector<std::pair<std::size_t, Word>> calls;  // each call and its block
  std::size_t next = 0;
  Word block = 0;
  bool has_ended = false;
  bool is_discarded = false;
};

[[noreturn]] void fail(const std::string& cause) { throw std::runtime_error(cause); }

std::uint64_t defined(Lane lane) {
  if (!lane.is_defined) fail("an undefined value decides a branch, an index or a result");
  return lane.bits;
}

bool is_rendezvous(Word op) { return op == OpControlBarrier || (op >= OpDPdxFine && op <= OpFwidthFine); }

class Interpreter {
 public:
  explicit Interpreter(Words spirv) : types_(spirv[3]), positions_(spirv[3]) {
    for (const spirv::RawInstruction in : spirv::Instructions(spirv)) {
      bool has_id = false;
      bool has_type = false;
      HasResultAndType(static_cast<Op>(in.opcode()), &has_id, &has_type);
      const Word id = has_id ? in[has_type] : 0;
      positions_[id] = code_.size();
      code_.push_back({in.opcode(), has_type ? in[0] : 0, id, in.operands().subspan(has_type + has_id)});
    }
  }

  std::optional<std::vector<Word>> run() {
    for (const Instruction& at : code_)
      if (at.op >= OpGroupNonUniformElect && at.op <= OpGroupNonUniformQuadSwap) return {};
    for (const std::vector<Word>& words : {input_contents(), storage_contents()}) {
      Object& object =
          objects_.emplace_back(std::vector<std::uint8_t>(4 * words.size()), std::vector(4 * words.size(), true));
      std::memcpy(object.bytes.data(), words.data(), object.bytes.size());
    }
    for (Word i = 0; i < invocations; ++i) start(all_[i], i);
    while (advance_all()) meet();

    std::vector<Word> result(objects_[1].bytes.size() / 4);
    if (std::ranges::count(objects_[1].is_defined, false) != 0) fail("an undefined value is stored in the buffer");
    std::memcpy(result.data(), objects_[1].bytes.data(), objects_[1].bytes.size());
    for (Invocation& each : all_) {
      if (!color_) break;
      self_ = &each;
      for (const Lane lane : load(color_)) result.push_back(each.is_discarded ? 0 : defined(lane));
    }
    return result;
  }

 private:
  Value& value(Word id) { return self_->values[id]; }
  [[nodiscard]] Word type_of(Word id) const { return code_[positions_[id]].type; }

  [[nodiscard]] std::optional<Word> decoration(Word id, Word kind, Word member = 0) const {
    const auto found = decorations_.find({id, kind, member});
    return found == decorations_.end() ? std::nullopt : std::optional(found->second);
  }

  void declare_type(const Instruction& at) {
    Type& type = types_[at.id];
    const auto add = [&](Word member, Word offset) {
      type.members.push_back({member, offset, type.scalars.size()});
      for (const Type::Scalar scalar : types_[member].scalars)
        type.scalars.push_back({offset + scalar.offset, scalar.width});
      type.size = std::max(type.size, offset + types_[member].size);
    };
    if (at.op == OpTypePointer) {
      type.pointee = at.operands[1];
    } else if (at.op == OpTypeBool || at.op == OpTypeInt || at.op == OpTypeFloat) {
      type.scalars = {{0, at.op == OpTypeBool ? 1 : at.operands[0]}};
      type.size = (type.scalars[0].width + 7) / 8;
    } else if (at.op == OpTypeStruct) {
      for (Word i = 0; i < at.operands.size(); ++i)
        add(at.operands[i], decoration(at.id, DecorationOffset, i).value_or(type.size));
    } else if (at.op != OpTypeVoid && at.op != OpTypeFunction) {
      const Word stride = decoration(at.id, DecorationArrayStride).value_or(types_[at.operands[0]].size);
      const std::uint64_t count = at.op == OpTypeRuntimeArray ? objects_[1].bytes.size() / stride
                                  : at.op == OpTypeArray      ? value(at.operands[1])[0].bits
                                                              : at.operands[1];
      for (Word i = 0; i < count; ++i) add(at.operands[0], i * stride);
    }
  }

  void start(Invocation& invocation, Word index) {
    self_ = &invocation;
    invocation = {index, std::vector<Value>(types_.size())};
    for (const Instruction& at : code_) {
      const Words in = at.operands;
      if (at.op == OpFunction) break;
      if (at.op == OpEntryPoint) invocation.next = positions_[in[1]] + 1;
      if (at.type) value(at.id) = compute(at);
      if (index != 0) continue;
      if (at.op == OpDecorate) decorations_[{in[0], in[1], 0}] = in.back();
      if (at.op == OpMemberDecorate) decorations_[{in[0], in[2], in[1]}] = in.back();
      if (at.op >= OpTypeVoid && at.op <= OpTypeFunction) declare_type(at);
    }
  }

  Value variable(const Instruction& at) {
    const auto pointer_to = [](std::size_t object) { return Value{Lane::of(object, 64), Lane::of(0, 64)}; };
    if (const auto binding = decoration(at.id, DecorationBinding)) return pointer_to(*binding != 0);
    if (at.operands[0] == StorageClassWorkgroup && self_->index != 0) return all_[0].values[at.id];
    if (at.operands[0] == StorageClassOutput) color_ = at.id;
    const Word size = types_[types_[at.type].pointee].size;
    value(at.id) = pointer_to(objects_.size());
    objects_.emplace_back(std::vector<std::uint8_t>(size), std::vector(size, false));
    const auto centre = [](Word pixel) { return Lane::of(static_cast<float>(pixel) + 0.5F); };
    if (const auto built_in = decoration(at.id, DecorationBuiltIn))
      store(at.id, *built_in == BuiltInFragCoord ? Value{centre(self_->index % 4), centre(self_->index / 4), {}, {}}
                                                 : Value{Lane::of(self_->index, 32)});
    if (at.operands.size() > 1) store(at.id, value(at.operands[1]));
    return value(at.id);
  }

  Value load(Word pointer) {
    const Object& object = objects_[defined(value(pointer)[0])];
    Value loaded;
    for (const auto [offset, width] : types_[types_[type_of(pointer)].pointee].scalars) {
      const std::size_t at = defined(value(pointer)[1]) + offset;
      Lane& lane = loaded.emplace_back(0, width, object.is_defined.at(at));
      std::memcpy(&lane.bits, &object.bytes[at], (width + 7) / 8);
    }
    return loaded;
  }

  void store(Word pointer, const Value& stored) {
    Object& object = objects_[defined(value(pointer)[0])];
    const Lane* lane = stored.data();
    for (const auto [offset, width] : types_[types_[type_of(pointer)].pointee].scalars) {
      for (Word byte = 0; byte < (width + 7) / 8; ++byte) {
        const std::size_t at = defined(value(pointer)[1]) + offset + byte;
        object.bytes.at(at) = lane->bits >> 8 * byte;
        object.is_defined[at] = lane->is_defined;
      }
      ++lane;
    }
  }

  Value access_chain(Words in) {
    Value pointer = value(in[0]);
    Word type = types_[type_of(in[0])].pointee;
    for (const Word id : in.subspan(1)) {
      const Lane index = value(id)[0];
      if (!index.is_defined || index.bits >= types_[type].members.size()) return {pointer[0], Lane()};
      pointer[1].bits += types_[type].members[index.bits].offset;
      type = types_[type].members[index.bits].type;
    }
    return pointer;
  }

  [[nodiscard]] std::ptrdiff_t first_scalar(Word type, Words path) const {
    if (path.empty()) return 0;
    const Type::Member& member = types_[type].members[path[0]];
    return static_cast<std::ptrdiff_t>(member.first_scalar) + first_scalar(member.type, path.subspan(1));
  }

  // Results with a low and a high half, and atomics.
  Value arithmetic_in_parts(const Instruction& at, Value result) {
    if (at.op >= OpAtomicExchange) {
      const std::map<Word, Word> ops{{OpAtomicIAdd, OpIAdd}, {OpAtomicXor, OpBitwiseXor}};
      const Lane old = load(at.operands[0])[0];
      const Lane given = value(at.operands[3])[0];
      const Lane keeps_old = at.op == OpAtomicUMax ? evaluate(OpUGreaterThan, 1, old, given) : Lane::of(0, 1);
      store(at.operands[0], {ops.contains(at.op) ? evaluate(ops.at(at.op), 32, old, given)
                                                 : evaluate(OpSelect, 32, keeps_old, old, given)});
      return {old};
    }
    const std::size_t half = result.size() / 2;
    for (std::size_t i = 0; i < half; ++i) {
      const auto widen = [&](Word id) {
        return evaluate(at.op == OpSMulExtended ? OpSConvert : OpUConvert, 64, value(id)[i]);
      };
      const Word op = at.op == OpIAddCarry ? OpIAdd : at.op == OpISubBorrow ? OpISub : OpIMul;
      const Lane whole = evaluate(op, 64, widen(at.operands[0]), widen(at.operands[1]));
      result[i] = {whole.bits & ~0U, 32, whole.is_defined};
      result[half + i] = {whole.bits >> (op == OpISub ? 63 : 32), 32, whole.is_defined};
    }
    return result;
  }

  static Value bitcast(const Value& from, Value result) {
    const Word step = std::min(from[0].width, result[0].width);
    for (Lane& lane : result) lane.is_defined = true;
    for (Word bit = 0; bit < from.size() * from[0].width; bit += step) {
      const Lane source = from[bit / from[0].width];
      Lane& target = result[bit / result[0].width];
      target.bits |= Lane::of(source.bits >> bit % source.width, step).bits << bit % target.width;
      target.is_defined &= source.is_defined;
    }
    return result;
  }

  Value compute(const Instruction& at) {
    const Words in = at.operands;
    Value result;
    for (const Type::Scalar scalar : types_[at.type].scalars) result.emplace_back(0, scalar.width, false);
    const auto joined = [&](Words ids) {
      Value all;
      for (const Word id : ids) all.insert(all.end(), value(id).begin(), value(id).end());
      return all;
    };
    switch (at.op) {
      case OpUndef: return result;
      case OpConstantTrue:
      case OpSpecConstantTrue: return {Lane::of(1, 1)};
      case OpConstantFalse:
      case OpSpecConstantFalse:
      case OpConstantNull:
        for (Lane& lane : result) lane.is_defined = true;
        return result;
      case OpConstant:
      case OpSpecConstant: return {Lane::of(std::uint64_t{in.back()} << 32 | in[0], result[0].width)};
      case OpConstantComposite:
      case OpSpecConstantComposite:
      case OpCompositeConstruct:
      case OpCopyObject:
      case OpCopyLogical: return joined(in);
      case OpSpecConstantOp: return compute({in[0], at.type, at.id, in.subspan(1)});
      case OpExtInst: return compute({first_extended_op + in[1], at.type, at.id, in.subspan(2)});
      case OpVariable: return variable(at);
      case OpLoad: return load(in[0]);
      case OpAccessChain:
      case OpInBoundsAccessChain: return access_chain(in);
      case OpCompositeExtract:
        std::copy_n(value(in[0]).begin() + first_scalar(type_of(in[0]), in.subspan(1)), result.size(), result.begin());
        return result;
      case OpCompositeInsert:
        result = value(in[1]);
        std::ranges::copy(value(in[0]), result.begin() + first_scalar(at.type, in.subspan(2)));
        return result;
      case OpVectorShuffle:
        for (std::size_t i = 0; i < result.size(); ++i)
          if (in[2 + i] != ~0U) result[i] = joined(in.first(2))[in[2 + i]];
        return result;
      case OpVectorExtractDynamic:
      case OpVectorInsertDynamic: {
        const Lane index = value(in.back())[0];
        if (!index.is_defined || index.bits >= value(in[0]).size()) return result;
        if (at.op == OpVectorExtractDynamic) return {value(in[0])[index.bits]};
        (result = value(in[0]))[index.bits] = value(in[1])[0];
        return result;
      }
      case OpBitcast: return bitcast(value(in[0]), result);
      case OpTranspose: return {value(in[0])[0], value(in[0])[2], value(in[0])[1], value(in[0])[3]};
      case OpDot:
      case OpMatrixTimesVector:
        std::ranges::fill(result, Lane::of(0.0F));
        for (std::size_t i = 0; i < value(in[0]).size(); ++i) {
          const Lane product = evaluate(OpFMul, 32, value(in[0])[i], value(in[1])[i / result.size()]);
          result[i % result.size()] = evaluate(OpFAdd, 32, result[i % result.size()], product);
        }
        return result;
      case OpAny:
      case OpAll:
        result[0] = value(in[0])[0];
        for (const Lane lane : value(in[0]))
          result[0] = evaluate(at.op == OpAny ? OpLogicalOr : OpLogicalAnd, 1, result[0], lane);
        return result;
      case OpIAddCarry:
      case OpISubBorrow:
      case OpUMulExtended:
      case OpSMulExtended:
      case OpAtomicExchange:
      case OpAtomicIAdd:
      case OpAtomicUMax:
      case OpAtomicXor: return arithmetic_in_parts(at, result);
      default:
        for (std::size_t i = 0; i < result.size(); ++i) {
          const auto operand = [&](std::size_t n) {
            return n < in.size() ? value(in[n]).at(i % value(in[n]).size()) : Lane();
          };
          result[i] = evaluate(at.op, result[i].width, operand(0), operand(1), operand(2), operand(3));
        }
        return result;
    }
  }

  // All phis of the block read before any writes.
  void enter(Word block) {
    std::vector<std::pair<Word, Value>> phis;
    for (self_->next = positions_[block] + 1; code_[self_->next].op == OpPhi; ++self_->next) {
      const Instruction& phi = code_[self_->next];
      for (std::size_t i = 0; i < phi.operands.size(); i += 2)
        if (phi.operands[i + 1] == self_->block) phis.emplace_back(phi.id, value(phi.operands[i]));
    }
    for (auto& [id, chosen] : phis) value(id) = std::move(chosen);
    self_->block = block;
  }

  Word switch_target(Words in) {
    const Lane selector = value(in[0])[0];
    const std::size_t words = selector.width == 64 ? 2 : 1;
    for (std::size_t i = 2; i < in.size(); i += words + 1)
      if (Lane::of(std::uint64_t{in[i + words - 1]} << 32 | in[i], selector.width).bits == defined(selector))
        return in[i + words];
    return in[1];
  }

  void leave(const Instruction& at) {
    self_->has_ended = self_->calls.empty();
    if (self_->has_ended) return;
    std::tie(self_->next, self_->block) = self_->calls.back();
    self_->calls.pop_back();
    if (at.op == OpReturnValue) value(code_[self_->next - 1].id) = value(at.operands[0]);
  }

  void step(const Instruction& at) {
    const Words in = at.operands;
    switch (at.op) {
      case OpSelectionMerge:
      case OpLoopMerge: return;
      case OpLabel: self_->block = at.id; return;
      case OpBranch: return enter(in[0]);
      case OpBranchConditional: return enter(in[1] == in[2] || defined(value(in[0])[0]) ? in[1] : in[2]);
      case OpSwitch: return enter(switch_target(in));
      case OpStore: return store(in[0], value(in[1]));
      case OpCopyMemory: return store(in[0], load(in[1]));
      case OpFunctionCall:
        self_->calls.emplace_back(self_->next, self_->block);
        self_->next = positions_[in[0]] + 1;
        for (const Word argument : in.subspan(1)) value(code_[self_->next++].id) = value(argument);
        return;
      case OpReturn:
      case OpReturnValue: return leave(at);
      // Derivatives come before either, so a demoted invocation has nothing left to do.
      case OpKill:
      case OpTerminateInvocation:
      case OpDemoteToHelperInvocationEXT: self_->has_ended = self_->is_discarded = true; return;
      case OpUnreachable: fail("OpUnreachable is reached");
      default:
        if (!at.type) fail("the interpreter lacks opcode " + std::to_string(at.op));
        value(at.id) = compute(at);
    }
  }

  // Runs each invocation to its end or to an instruction that needs the others. Gives whether any waits.
  bool advance_all() {
    for (Invocation& each : all_) {
      for (self_ = &each; !each.has_ended && !is_rendezvous(code_[each.next].op); step(code_[each.next++]))
        if (++steps_ > max_steps) fail("the shader does not end");
    }
    return !std::ranges::all_of(all_, &Invocation::has_ended);
  }

  void meet() {
    const std::size_t position = all_[0].next;
    const Instruction& at = code_[position];
    for (Invocation& each : all_)
      if (each.has_ended || each.next++ != position) fail("a barrier or derivative is in divergent control flow");
    if (at.op == OpControlBarrier) return;
    for (Invocation& each : all_) {
      const auto slope = [&](Word axis) {
        return all_[each.index | axis].values[at.operands[0]].at(0).as_float() -
               all_[each.index & ~axis].values[at.operands[0]].at(0).as_float();
      };
      each.values[at.id] = {Lane::of(at.op == OpFwidthFine ? std::abs(slope(1)) + std::abs(slope(4))
                                                           : slope(at.op == OpDPdxFine ? 1 : 4))};
    }
  }

  std::vector<Instruction> code_;
  std::vector<Type> types_;
  std::vector<std::size_t> positions_;
  std::map<std::array<Word, 3>, Word> decorations_;
  std::deque<Object> objects_;  // the inputs, the storage buffer, then variables
  std::array<Invocation, invocations> all_;
  Invocation* self_ = nullptr;
  Word color_ = 0;
  std::uint32_t steps_ = 0;
};

}  // namespace

std::optional<std::vector<Word>> interpret(Words spirv) { return Interpreter(spirv).run(); }

}  // namespace hone::random
