// Runs passes, and does around each what the options ask: skip, time, verify, print.
#pragma once

#include <array>

#include "ir/verify/verifier.hpp"
#include "passes/passes.hpp"
#include "passes/variants/variant_source.hpp"

namespace hone::passes {

#define HONE_PASS_ID(name) name,
enum class PassId : std::uint8_t { HONE_PASSES(HONE_PASS_ID, HONE_PASS_ID) count };
#undef HONE_PASS_ID

// The optional passes, or all.
std::vector<std::string_view> pass_names(bool with_required);
// Throws ir::CompileError for a name that is not in that list.
PassId find_pass(std::string_view name, bool with_required);

class PassRunner {
 public:
  PassRunner(ir::Module& module, const Options& options, Result& result);

  // Gives whether the pass made progress. An optional one is skipped if nothing has changed since it last made none.
  bool run(PassId id);

  // The same for each by name, as in `runner.opt_simplify()`.
#define HONE_PASS_METHOD(name) \
  bool name() { return run(PassId::name); }
  HONE_PASSES(HONE_PASS_METHOD, HONE_PASS_METHOD)
#undef HONE_PASS_METHOD

  // Lays a module out anew if it has outgrown the processor's caches. That gives every instruction a new id.
  void compact();

  // Specializes by making the module anew, as a variant.
  void specialize_from(const VariantSource& source);

 private:
  template <class Work>
  bool run_and_inspect(PassId id, Work work);

  ir::Module& module_;
  const Options& options_;
  Result& result_;
  std::optional<ir::Verifier> verifier_;
  std::uint32_t optional_passes_run_ = 0;
  ir::Id compact_bound_ = 0;  // just after the last compact()
  std::uint32_t changes_ = 1;
  // For each pass, the value of changes_ when it last made no progress.
  std::array<std::uint32_t, static_cast<std::size_t>(PassId::count)> idle_since_{};
};

}  // namespace hone::passes
