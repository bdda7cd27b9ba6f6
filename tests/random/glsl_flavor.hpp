// What sets one kind of random GLSL apart from the others: its stage, and the features that it dwells on.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tests/random/choices.hpp"

namespace hone::random {

// One pattern for the hole $@x, where x is the symbol. The patterns are those of glsl_grammar.hpp. The generator
// itself asks for these symbols, and the others are the theme's own:
//   f  statements that start an entry point, all of them      r  the statement before an entry point returns
//   s  a statement      u  one that all invocations reach together      p  a uint to write      e  a uint
struct Rule {
  char symbol;
  std::string_view pattern;
};

// Text that goes before the code if that has `needed_by` in it. In a table, each may need those above it.
struct Declaration {
  std::string_view needed_by;
  std::string_view text;
};

struct Flavor {
  std::string stage = "compute";  // as `#pragma shader_stage` has it
  std::string id = "gl_LocalInvocationIndex";
  std::string layout = "layout(local_size_x = 8) in;";
  std::string notes;  // comments that tell the checker how to compile and run it
  std::vector<Rule> rules;
  std::vector<Declaration> declarations;
  std::vector<std::string_view> banned;  // a pattern of glsl_grammar.hpp with one of these in it is not used
  std::string discard;                   // the statement, where there is one
  bool is_small = false;
  bool has_second_entry_point = false;

  void add(std::span<const Rule> more_rules, std::span<const Declaration> more_declarations = {});
};

enum class Theme {
  compute,
  fragment,
  // The programs of these are small.
  images,
  addresses,
  fixed_addresses,  // none is in a variable
  narrow_buffers,
  exact_floats,
  close_floats,
  helpers,
  specialization,
  vertex,
  tessellation,
  geometry,
};

Flavor choose_flavor(Chooser& choose, Theme theme);

}  // namespace hone::random
