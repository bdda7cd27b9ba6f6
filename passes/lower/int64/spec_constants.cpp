// Specialization constants. Only their low and high words stay constants, and whatever is derived from a 64-bit value
// is computed where it is used.
#include "passes/lower/retype/spec_constants.hpp"

#include "passes/lower/int64/steps.hpp"

namespace hone::passes::int64 {
namespace {

using ir::Decoration;

class Splitter {
 public:
  Splitter(ir::Module& module, Result& result) : module_(module), result_(result) {
    used_ids_ = module_.frozen_spec_ids;  // an application may go on passing these
    for (const ir::Id id : module_.globals)
      if (const auto spec_id = module_[id].decoration(Decoration::SpecId)) used_ids_.push_back(*spec_id);
    std::ranges::sort(used_ids_);
    if (!used_ids_.empty()) last_id_ = used_ids_.back();
  }

  // The low word, then the high one.
  Values split(Value constant) {
    if (constant.is(Op::ConstantSizeOfEXT))
      return {module_.add_global(constant.op(), module_.uint_type(), constant.operands()), module_.uint_constant(0)};
    const std::string name = constant.name();
    const auto word = [&](std::uint32_t index, Word spec_id, const char* suffix) {
      const Value half = module_.add_global(Op::SpecConstant, module_.uint_type(), {Literal(constant.literal(index))});
      half.decorate(Decoration::SpecId, spec_id);
      if (!name.empty()) half.annotate(Op::Name, Operands::of_string(name + suffix));
      return half;
    };
    const Word id = constant.decoration(Decoration::SpecId).value_or(0);
    return {word(0, id, ""), word(1, high_word_id(id), "_high")};
  }

 private:
  Word high_word_id(Word id) {
    for (const SplitSpecialization& earlier : result_.split_specializations)
      if (earlier.id == id) return earlier.high_word_id;
    do ++last_id_;
    while (std::ranges::binary_search(used_ids_, last_id_));
    result_.split_specializations.push_back({id, last_id_});
    add_note(result_, "64-bit specialization constant " + std::to_string(id) + " is split: id " + std::to_string(id) +
                          " sets its low word and the new id " + std::to_string(last_id_) + " its high word");
    return last_id_;
  }

  ir::Module& module_;
  Result& result_;
  std::vector<Word> used_ids_;
  Word last_id_ = 0;
};

}  // namespace

void lower_spec_constants(WordBuilder& builder, Wide wide, Result& result) {
  Splitter splitter(builder.module, result);
  WideContents contents(builder.module, wide);
  const auto touches_wide = [&](Value constant) {
    bool found = contents.has_scalar(constant.type());
    constant.for_each_operand([&](Value operand) { found |= operand.type() && contents.has_scalar(operand.type()); });
    return found;
  };
  const auto split_words = [&](Value constant) { return splitter.split(constant); };
  const auto join_words = [&](Value constant, const Values& words) {
    return join({builder.wrap(words[0]), builder.wrap(words[1])}, constant.type());
  };
  retype::move_spec_constants_to_code(builder, {wide.feature, "in 64 bits", touches_wide, split_words, join_words});
}

}  // namespace hone::passes::int64
