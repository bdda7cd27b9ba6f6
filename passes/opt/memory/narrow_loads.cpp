// Loads only the members, or the one component, that are used.
//
//   Record r = records[i];
//   use(r.latest);             =>    use(records[i].latest);
#include <numeric>

#include "ir/memory.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

struct Demand {
  std::uint32_t scalars = 0;
  bool is_whole = false;
};

bool is_candidate(Value value) {
  if (!value.is(Op::Load)) return false;
  const Type type = value.type();
  if (type.is_aggregate() || type.is(Op::TypeMatrix)) return true;
  // The whole of an input is loaded once for all its uses, and a local is in registers.
  const Value pointer = Load(value).pointer();
  return type.is_vector() && pointer.type().storage_class() != StorageClass::Input && !is_invocation_private(pointer);
}

bool pays(Load load, Demand demand, Goal goal) {
  const std::uint32_t all = load.type().scalar_count();
  if (load.type().is_vector()) return demand.scalars == 1 && all > 1 && goal == Goal::speed;
  return goal == Goal::speed ? demand.scalars < all : demand.scalars <= all / 4;
}

// What is still known of an address's alignment after stepping into a part.
Word alignment_of_part(Type type, std::span<const Word> path, Word alignment) {
  for (const Word index : path) {
    // In a matrix or a vector the layout may be either way round, so only a scalar's size is sure.
    const std::optional<Word> stride = type.decoration(Decoration::ArrayStride);
    const Word offset = type.is(Op::TypeStruct)  ? type.member_decoration(index, Decoration::Offset).value_or(1)
                        : type.is(Op::TypeArray) ? (stride ? *stride * index : 1)
                                                 : type.element().width() / 8;
    alignment = std::gcd(alignment, offset);
    type = type.element(index);
  }
  return alignment;
}

// Before the whole load, since memory may change between that and the extract.
void load_part(Load load, Extract extract) {
  Builder builder = Builder::replacing(extract);
  builder.stand_before(load);
  Values indices;
  for (const Word index : extract.path()) indices.push_back(builder.module.uint_constant(index));
  MemoryOperands memory = load.memory_operands();
  if (memory.alignment) memory.alignment = alignment_of_part(load.type(), extract.path(), memory.alignment);
  extract.replace_with(builder.load(builder.access_chain(load.pointer(), indices), memory));
}

}  // namespace

bool opt_narrow_loads(Module& module, Goal goal) {
  IdMap<Demand> demands;
  std::vector<Extract> extracts;
  return for_each_function(module, Preserves::control_flow, [&](Function function) {
    extracts.clear();
    for (const Block block : block_order(function).blocks()) {
      for (const Instruction user : block.instructions()) {
        if (is_debug(user.op())) continue;
        const auto extract = user.as<Extract>();
        user.for_each_operand([&](Value operand) {
          if (!is_candidate(operand)) return;
          Demand& demand = demands[operand];
          demand.is_whole |= !extract || extract.is_pinned() || extract.depth() == 0;
          if (demand.is_whole) return;
          demand.scalars += extract.type().scalar_count();
          extracts.push_back(extract);
        });
      }
    }
    std::erase_if(extracts, [&](Extract extract) {
      const Load load(extract.composite());
      const Demand demand = demands.get(load);
      return demand.is_whole || !pays(load, demand, goal) || load.is_pinned() || is_ordered_access(load) ||
             !load.type().is_plain_data() || load.pointer().type().pointee() != load.type();
    });
    for (const Extract extract : extracts) load_part(Load(extract.composite()), extract);
    return !extracts.empty();
  });
}

}  // namespace hone::passes
