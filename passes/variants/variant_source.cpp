#include "passes/variants/variant_source.hpp"

#include "ir/analysis/structure.hpp"
#include "passes/passes.hpp"
#include "passes/variants/reached_code.hpp"

namespace hone::passes {

using namespace ir;

VariantSource::VariantSource(Module prepared)
    : code_(std::move(prepared)), declarations_(code_.copy_declarations(declaration_ids_)) {
  code_.settle_replacements();
  for (const Function function : code_.functions()) nesting(function);
}

void VariantSource::copy_to(Module& variant, const Options& options) const {
  variant = declarations_;
  specialize(variant, options);
  copy_reached_code(code_, variant, declaration_ids_);
}

}  // namespace hone::passes
