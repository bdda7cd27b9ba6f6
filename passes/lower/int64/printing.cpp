// debugPrintfEXT. Its consumers check each argument against the format, so the two must change together.
#include "ir/pass.hpp"
#include "passes/lower/int64/operations.hpp"

namespace hone::passes::int64 {
namespace {

// Moves the text before the next specifier from `rest` to `format`, and gives that specifier.
std::string_view take_specifier(std::string_view& rest, std::string& format) {
  std::size_t start = rest.find('%');
  while (start != rest.npos && rest.substr(start).starts_with("%%")) start = rest.find('%', start + 2);
  start = std::min(start, rest.size());
  format += rest.substr(0, start);
  rest.remove_prefix(start);
  const std::size_t letter = rest.find_first_of("diouxXaAeEfFgGp");
  const std::size_t length = letter == rest.npos ? rest.size() : letter + 1 + rest.substr(letter).starts_with("ul");
  const std::string_view specifier = rest.substr(0, length);
  rest.remove_prefix(length);
  return specifier;
}

// Two words can be printed side by side only in hexadecimal.
const char* specifier_for_words(std::string_view original) {
  return original.ends_with('x') ? "%08x%08x" : original.ends_with('X') ? "%08X%08X" : "0x%08x%08x";
}

bool print_words(WordBuilder& builder, Wide wide, ir::Extended print) {
  const std::string original = print.argument(0).string();
  std::string_view rest = original;
  std::string format;
  Values arguments;
  bool has_wide = false;
  builder.stand_before(print);
  for (std::uint32_t i = 1; i < print.argument_count(); ++i) {
    const Value argument = print.argument(i);
    const std::string_view specifier = take_specifier(rest, format);
    if (!wide(argument.type())) {
      format += specifier;
      arguments.push_back(argument);
      continue;
    }
    has_wide = true;
    if (wide.is_float()) {
      std::ranges::remove_copy(specifier, std::back_inserter(format), 'l');
      const Type singles = builder.module.vector_type(builder.module.float_type(32), argument.type().components());
      arguments.push_back(builder.emit(Op::FConvert, singles, {argument}));
      continue;
    }
    for (Word lane = 0; !specifier.empty() && lane < argument.type().components(); ++lane) {
      format.append(lane ? ", " : "").append(specifier_for_words(specifier));
      const Pair words = split(builder, lane_of(builder, argument, lane));
      arguments.append(std::array{words.high.value, words.low.value});
    }
  }
  if (!has_wide) return false;
  const Instruction text = builder.module.create(Op::String, {}, Operands::of_string(format.append(rest)));
  print.set_operands(Operands{print.set(), Literal(print.number()), text}.add_ids(arguments));
  return true;
}

}  // namespace

void lower_printing(WordBuilder& builder, Wide wide, Result& result) {
  const bool has_changed =
      ir::for_each_instruction(builder.module, ir::Preserves::control_flow, [&](ir::Builder&, Instruction print) {
        return extended_number(print, "NonSemantic.DebugPrintf") && print_words(builder, wide, ir::Extended(print));
      });
  if (!has_changed) return;
  add_note(result, wide.is_float() ? "debugPrintfEXT prints each double as a float"
                                   : "debugPrintfEXT prints each 64-bit integer as 16 hexadecimal digits");
}

}  // namespace hone::passes::int64
