// How much glslang may use for one shader.
#pragma once

#include <string>

#include "base/exhaustion.hpp"
#include "frontend/glsl/request.hpp"

namespace hone::resident {

struct Budget {
  double factor = 1;

  // From HONE_GLSL_BUDGET. Throws std::invalid_argument.
  static Budget from_environment();

  // What every shader has, and what each of its files adds.
  [[nodiscard]] base::Usage base_allowance() const;
  [[nodiscard]] base::Usage allowance_for(const frontend::SourceFile& file) const;

  // The errors, as plain messages.
  [[nodiscard]] base::LastWords errors() const;
};

using RunGlslang = frontend::GlslOutput (*)(const frontend::GlslRequest&, frontend::Sources&);

// Past the budget, writes the last words and ends the process.
frontend::GlslOutput run_within(const Budget& budget, base::LastWords last_words, RunGlslang run,
                                const frontend::GlslRequest& request, frontend::Sources& sources);

}  // namespace hone::resident
