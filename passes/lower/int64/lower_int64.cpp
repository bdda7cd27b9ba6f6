// Replaces 64-bit integers by pairs of 32-bit words: altogether, or in chosen classes of operations.
//
//   uint64_t sum = a + b;    =>    uvec2 sum;
//                                  sum.x = uaddCarry(a.x, b.x, carry);
//                                  sum.y = a.y + b.y + carry;

#include "ir/pass.hpp"
#include "passes/lower/int64/steps.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace int64 {
namespace {

bool is_int64_capability(ir::Capability capability) {
  using enum ir::Capability;
  return capability == Int64 || capability == Int64Atomics || capability == Int64ImageEXT;
}

// Turns the first member of a sum with carry or a full product into the plain operation.
void drop_second_member(ir::Extract extract) {
  const Value both = extract.composite();
  if (both.is(Op::IAddCarry)) extract.rewrite(Op::IAdd, both.operands());
  if (both.is(Op::ISubBorrow)) extract.rewrite(Op::ISub, both.operands());
  if (both.is(Op::UMulExtended) || both.is(Op::SMulExtended)) extract.rewrite(Op::IMul, both.operands());
}

// Expansions build both words of everything and join each result, whether or not the next instruction wants that.
void erase_unused_since(ir::Module& module, ir::Id first_new) {
  ir::IdMap<std::uint32_t> uses(module);
  for (const ir::Function function : module.functions()) {
    ir::count_uses(function, uses);
    const std::span<const ir::Block> blocks = ir::block_order(function).blocks();
    for (auto block = blocks.rbegin(); block != blocks.rend(); ++block) {
      for (const Instruction value : block->reversed()) {
        if (value.id() < first_new || !ir::is_pure(value.op())) continue;
        value.for_each_operand([&](Value used) { --uses[used]; });
        if (uses[value] == 0) {
          value.erase();
          continue;
        }
        if (const auto extract = value.as<ir::Extract>();
            extract && extract.index() == 0 && uses[extract.composite()] == 0)
          drop_second_member(extract);
        value.for_each_operand([&](Value used) { ++uses[used]; });
      }
    }
  }
}

// The EXT extension for buffer addresses has no bitcast between a pointer and a uvec2.
void allow_address_bitcasts(ir::Module& module, Result& result) {
  constexpr const char* extension = "SPV_KHR_physical_storage_buffer";
  if (module.version_at_least(5) || module.has_extension(extension)) return;
  bool is_needed = false;
  for (const ir::Function function : module.functions())
    function.for_each_instruction([&](Instruction cast) {
      is_needed |= cast.is(Op::Bitcast) && cast.type().is_pointer() != ir::Unary(cast).source().type().is_pointer();
    });
  if (!is_needed) return;
  module.extensions.emplace_back(extension);
  add_note(result, std::string("buffer addresses as 32-bit pairs need ") + extension);
}

// RelaxedPrecision means nothing at 64 bits, but would on the words.
void drop_relaxed_precision(ir::Module& module) {
  const auto holds_wide = [](Type type) {
    return is_wide((type.is(Op::TypePointer) ? type.pointee() : type).without_arrays());
  };
  for (ir::Id id = 1; id < module.bound(); ++id) {
    const Instruction marked(&module, id);
    if (marked.has_flag(ir::flag::relaxed_precision) && holds_wide(marked.type()))
      marked.set_flags(marked.flags() & ~ir::flag::relaxed_precision);
    if (!marked.is(Op::TypeStruct) || !marked.has_member_decoration(ir::Decoration::RelaxedPrecision)) continue;
    marked.filter_annotations([&](ir::Annotation note) {
      return !note.is_of_member() || !note.says(ir::Decoration::RelaxedPrecision) ||
             !holds_wide(Type(marked).element(note.member()));
    });
  }
}

void remove_int64(WordBuilder& builder, Result& result) {
  ir::Module& module = builder.module;
  refuse_unlowerable(module);
  lower_spec_constants(builder, result);
  lower_printing(builder, result);
  expand_vector_copies(module);
  load_push_constant_vectors_whole(module);
  repack_vectors(builder, result);
  lower_operations(builder, op_class::all);
  lower_types(builder);
  allow_address_bitcasts(module, result);
  std::erase_if(module.capabilities, is_int64_capability);
  std::erase(module.extensions, "SPV_EXT_shader_image_int64");
}

}  // namespace

void add_note(Result& result, std::string message) {
  result.diagnostics.push_back({.severity = Severity::note, .message = std::move(message)});
}

}  // namespace int64

bool lower_int64(ir::Module& module, const Options& options, Result& result) {
  const int64::Classes classes = int64::classes_named(options.lower);
  if (!classes || std::ranges::none_of(module.capabilities, int64::is_int64_capability)) return false;

  int64::drop_relaxed_precision(module);
  const ir::Id first_new = module.bound();
  int64::WordBuilder builder(module);
  if (classes == int64::op_class::all)
    int64::remove_int64(builder, result);
  else if (!int64::lower_operations(builder, classes))
    return false;
  int64::erase_unused_since(module, first_new);
  return true;
}

}  // namespace hone::passes
