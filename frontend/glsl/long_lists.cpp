#include "frontend/glsl/long_lists.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "base/text.hpp"
#include "spirv/instructions.hpp"

namespace hone::frontend {
namespace {

using spirv::Op;

constexpr std::size_t max_instruction_words = 0xffff;
// Beside the opcode, the type and the result.
constexpr std::size_t max_elements = max_instruction_words - 3;

// Follows `#line 12 "name"`.
void move_to(std::string_view directive, Location& place) {
  directive = base::trim(directive.substr(std::string_view("#line").size()));
  std::from_chars(directive.data(), directive.data() + directive.size(), place.line);
  const std::size_t open = directive.find('"');
  if (open != std::string_view::npos) place.file = directive.substr(open + 1, directive.rfind('"') - open - 1);
}

// Where the first brackets open that hold too many elements, or cases at two words each.
std::optional<Location> find_overlong_list(std::string_view text, const SourceFile& main) {
  struct List {
    Location start;
    std::size_t separators = 0;
  };
  std::vector<List> open;
  Location place{main.name, 1};
  while (!text.empty()) {
    const std::string_view line = base::trim(base::take_line(text));
    if (line.starts_with("#line")) {
      move_to(line, place);
      continue;
    }
    // A preamble has come before it.
    if (const std::size_t at = line.starts_with("#version") ? main.text.find("#version") : std::string::npos;
        at != std::string::npos) {
      place.line = 1 + std::ranges::count(std::string_view(main.text).substr(0, at), '\n');
    }
    for (const char c : line) {
      if (c == '(' || c == '{') open.push_back({place});
      if (open.empty()) continue;
      open.back().separators += c == ',' ? 1 : c == ':' ? 2 : 0;
      if (open.back().separators >= max_elements) return open.back().start;
      if (c == ')' || c == '}') open.pop_back();
    }
    ++place.line;
  }
  return std::nullopt;
}

}  // namespace

bool has_overlong_instruction(std::span<const std::uint32_t> spirv) {
  if (spirv.size() <= max_instruction_words) return false;
  // What is left of a list can pass for instructions, so the lists of long arrays are looked for as well.
  std::unordered_map<std::uint32_t, std::uint32_t> constants;
  std::unordered_set<std::uint32_t> long_arrays;
  const spirv::Instructions instructions(spirv);
  for (const spirv::RawInstruction in : instructions) {
    const Op op = in.op();
    if (op == Op::Constant) constants[in[1]] = in[2];
    if (op == Op::TypeArray && constants[in[2]] > max_elements) long_arrays.insert(in[0]);
    const bool is_list = op == Op::ConstantComposite || op == Op::SpecConstantComposite || op == Op::CompositeConstruct;
    if (is_list && long_arrays.contains(in[0])) return true;
  }
  return !instructions.fill_the_module();
}

Diagnostic describe_overlong_list(std::string_view preprocessed, const SourceFile& main) {
  const std::optional<Location> place = find_overlong_list(preprocessed, main);
  return {Severity::error,
          std::string(place ? "this list" : "an array, a struct, a switch or a string") +
              " is too long for SPIR-V, whose instructions hold 65535 words: at most 65532 elements, or 32766 cases. "
              "Split it, or put the data in a buffer",
          place.value_or(Location{main.name})};
}

}  // namespace hone::frontend
