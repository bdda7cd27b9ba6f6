#include "passes/lower/narrow/sites.hpp"

#include "ir/fold/fold.hpp"

namespace hone::passes::narrow {
namespace {

constexpr int max_search_depth = 5;

Word alignment_of(Word number) { return number % 4 == 0 ? 4 : number % 2 == 0 ? 2 : 1; }

// The largest of 1, 2 and 4 that is known to divide it. A loop's counter is taken to be as aligned as its other
// entries.
Word known_alignment(Value value, int depth = max_search_depth, Value counter = {}) {
  if (const auto bits = value.bits()) return alignment_of(static_cast<Word>(*bits));
  if (value == counter) return 4;
  if (depth == 0 || value.type().width() != 32 || !value.type().is_int()) return 1;
  const auto of = [&](std::uint32_t position) { return known_alignment(value.operand(position), depth - 1, counter); };
  switch (value.op()) {
    case Op::Bitcast:
    case Op::CopyObject: return of(0);
    case Op::IAdd:
    case Op::ISub:
    case Op::BitwiseOr: return std::min(of(0), of(1));
    case Op::BitwiseAnd: return std::max(of(0), of(1));
    case Op::IMul: return alignment_of(of(0) * of(1));
    case Op::ShiftLeftLogical:
      return alignment_of(of(0) << std::min<std::uint64_t>(ir::Binary(value).right().bits().value_or(0), 2));
    case Op::Phi: {
      if (counter || ir::Phi(value).entry_count() > 2) return 1;
      Word least = 4;
      for (const auto [entry, from] : ir::Phi(value).entries())
        least = std::min(least, known_alignment(entry, depth - 1, value));
      return least;
    }
    default: return 1;
  }
}

// Whether they are one value, or the same operation on such.
bool are_equal(Value a, Value b, int depth = 2 * max_search_depth) {
  if (a == b) return true;
  if (!a || !b || depth == 0 || a.op() != b.op() || !a.block() || !ir::is_pure(a.op()) || a.type() != b.type() ||
      a.operand_count() != b.operand_count() || a.operand_count() > 4)
    return false;
  for (std::uint32_t i = 0; i < a.operand_count(); ++i)
    if (a.is_literal(i) ? a.literal(i) != b.literal(i) : !are_equal(a.operand(i), b.operand(i), depth - 1))
      return false;
  return true;
}

Expr plus(Expr term, Value sum) { return sum ? term.builder->wrap(sum) + term : term; }

struct WordAccess {
  Value pointer;
  Expr shift;  // of the granule in the word
};

// `offset` is a multiple of the site's granule.
WordAccess access_at(NarrowBuilder& builder, const Site& site, Word offset) {
  const Expr position = plus(builder.word(offset % 4), site.bytes);
  const Expr variable = plus(position >> 2, site.words);
  Values indices;
  if (site.member) indices.push_back(builder.word(*site.member + (site.run == Run::members ? offset / 4 : 0)).value);
  const Expr word = variable + offset / 4;
  if (site.run == Run::words || site.run == Run::variable) indices.push_back(word.value);
  // Here `words` is a multiple of 4.
  if (site.run == Run::quads && site.bytes) indices.append(std::array{(word >> 2).value, (word & 3).value});
  if (site.run == Run::quads && !site.bytes)
    indices.append(std::array{((variable >> 2) + offset / 16).value, builder.word(offset / 4 % 4).value});
  return {chain_from(builder, site, indices, builder.uint), (position & 3) << 3};
}

}  // namespace

Value chain_from(NarrowBuilder& builder, const Site& site, const Values& indices, Type pointee) {
  const StorageClass storage = site.root.type().storage_class();
  const Value pointer =
      site.untyped_base
          ? builder.emit(Op::UntypedAccessChainKHR,
                         Type(builder.module.intern(Op::TypeUntypedPointerKHR, {}, {Literal(storage)})),
                         Operands{site.untyped_base, site.root}.add_ids(indices))
          : builder.emit(site.run == Run::variable ? Op::PtrAccessChain : Op::AccessChain,
                         builder.module.pointer_type(storage, pointee), Operands{site.root}.add_ids(indices));
  pointer.set_flags(site.flags);
  return pointer;
}

SplitIndex split_index(NarrowBuilder& builder, Value index) {
  if (const auto bits = index.bits())
    return {.constant = static_cast<Word>(ir::sign_extend(*bits, index.type().width()))};
  while (index.is(Op::Bitcast) && ir::Unary(index).source().type().is_int()) index = ir::Unary(index).source();
  if ((index.is(Op::IAdd) || index.is(Op::BitwiseOr)) && index.type().width() == 32) {
    for (const auto [base, addend] : ir::Binary(index).orders()) {
      const Word alignment = addend.bits() ? known_alignment(base) : 1;
      if (alignment == 1) continue;
      const auto constant = static_cast<Word>(addend.bits().value_or(0));
      return {apply(index.op(), builder.bits(base), constant & -alignment).value, constant % alignment, alignment};
    }
  }
  return {builder.bits(index, extension::sign).value, 0, known_alignment(index)};
}

void advance(NarrowBuilder& builder, Site& site, Value index, Word stride) {
  const SplitIndex split = split_index(builder, index);
  site.constant += split.constant * stride;
  if (!split.term) return;
  const Expr term = builder.wrap(split.term);
  const Word alignment = alignment_of(split.alignment * stride);
  if (site.run == Run::quads ? stride % 16 == 0 : alignment == 4) {
    site.words = plus(stride % 4 == 0   ? term * (stride / 4)
                      : stride % 2 == 0 ? (term >> 1) * (stride / 2)
                                        : (term >> 2) * stride,
                      site.words)
                     .value;
  } else {
    site.bytes = plus(term * stride, site.bytes).value;
    site.granule = std::min(site.granule, alignment);
  }
}

Expr SiteReader::read(Word offset) {
  const Word start = offset & -site_.granule;
  if (!granules_.contains(start)) {
    const auto [pointer, shift] = access_at(builder_, site_, start);
    const Value word = builder_.load(pointer, memory_);
    word.set_type(builder_.uint);  // the pointer may be untyped
    granules_[start] = builder_.wrap(word) >> shift;
  }
  return granules_[start] >> 8 * (offset - start);
}

void SiteWriter::move_to(const Site& site, const ir::MemoryOperands& memory) {
  if (site.run != site_.run || site.member != site_.member || site.granule != site_.granule ||
      site.flags != site_.flags || memory.mask != memory_.mask || !are_equal(site.root, site_.root) ||
      !are_equal(site.words, site_.words) || !are_equal(site.bytes, site_.bytes))
    flush();
  site_ = site;
  memory_ = memory;
}

void SiteWriter::write(Word offset, Word size, Expr value) {
  const Word start = offset & -site_.granule;
  const Word shift = 8 * (offset - start);
  const auto mask = static_cast<Word>(ir::low_bits(8 * size) << shift);
  const auto [found, is_new] = granules_.try_emplace(start, Granule{builder_.word(0)});
  Granule& granule = found->second;
  if (granule.mask & mask) granule.value = granule.value & ~mask;
  granule = {granule.value | value << shift, granule.mask | mask};
}

void SiteWriter::update_atomically(Op op, Value pointer, Expr operand) {
  using spv::Scope;
  const ir::Module& module = builder_.module;
  const bool has_device_scope = module.memory_model != spv::MemoryModel::Vulkan ||
                                module.has_capability(ir::Capability::VulkanMemoryModelDeviceScope);
  const Scope scope = pointer.type().storage_class() == StorageClass::Workgroup ? Scope::Workgroup
                      : has_device_scope                                        ? Scope::Device
                                                                                : Scope::QueueFamily;
  const bool is_volatile = module.memory_model == spv::MemoryModel::Vulkan &&
                           (memory_.mask & static_cast<Word>(spv::MemoryAccessMask::Volatile));
  const Word semantics = is_volatile ? static_cast<Word>(spv::MemorySemanticsMask::Volatile) : 0;
  builder_.emit(
      op, builder_.uint,
      {pointer, builder_.word(static_cast<Word>(scope)).value, builder_.word(semantics).value, operand.value});
}

void SiteWriter::flush() {
  for (const auto& [start, granule] : granules_) {
    const auto [pointer, shift] = access_at(builder_, site_, start);
    if (granule.mask == ~0U) {
      builder_.store(pointer, granule.value.value, memory_);
      continue;
    }
    if (!granule.value.is(granule.mask))
      update_atomically(Op::AtomicAnd, pointer, ~(builder_.word(granule.mask) << shift));
    if (!granule.value.is(0)) update_atomically(Op::AtomicOr, pointer, granule.value << shift);
  }
  granules_.clear();
}

}  // namespace hone::passes::narrow
