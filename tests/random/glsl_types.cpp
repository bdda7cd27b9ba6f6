#include "tests/random/glsl_types.hpp"

#include <array>

namespace hone::random {

using std::string;
using std::to_string;

string Type::name() const {
  constexpr std::array scalars{"int8_t",   "uint8_t", "int16_t", "uint16_t", "int", "uint",   "int64_t",
                               "uint64_t", "float",   "bool",    "S",        "R",   "int[4]", "mat2"};
  constexpr std::array prefixes{"i8", "u8", "i16", "u16", "i", "u", "i64", "u64", "", "b"};
  const auto at = static_cast<std::size_t>(base);
  return size == 1 ? scalars[at] : prefixes[at] + ("vec" + to_string(size));
}

string Type::splat(const string& integer) const {
  switch (base) {
    case Base::inner: return "S(" + integer + ", uvec2(5, 6), int[3](7, 8, " + integer + "))";
    case Base::outer:
      return "R(S[2](" + Type{Base::inner}.splat("4") + ", " + Type{Base::inner}.splat(integer) + "), 3.0, true, " +
             Type{Base::array}.splat("9") + ")";
    case Base::array: return "int[4](1, " + integer + ", 3, 4)";
    case Base::boolean: return name() + "(" + integer + " & 1)";
    default: return name() + "(" + integer + ")";
  }
}

string Type::digest(const string& value) const {
  if (is_aggregate()) return "digest_" + tag() + "(" + value + ")";
  const string whole = base == Base::f32 ? Type{Base::i32, size}.name() + "(" + value + ")" : value;
  const bool is_wide = is_integer() && width() == 64;
  if (size == 1) return is_wide ? "digest_long(uint64_t(" + whole + "))" : "uint(" + whole + ")";
  const string padding = size == 2 ? ", 0, 0" : size == 3 ? ", 0" : "";
  return (is_wide ? "digest_longs(u64vec4(" : "digest_words(uvec4(") + whole + padding + "))";
}

string constant(Chooser& choose, Type type) {
  if (type.is_aggregate()) return type.splat(to_string(choose.below(4)));
  const auto scalar = [&]() -> string {
    if (type.base == Base::boolean) return choose.word("false true");
    if (type.base == Base::f32) return choose.word("0.0 1.0 (-1.0) 2.0 3.0 (-7.0) 16.0");
    if (!choose.one_in(3)) return choose.word("0 1 2 3 -1 4 7 -2 8 31");
    const std::uint64_t top = 1ULL << (type.width() - 1);
    const std::uint64_t half = 1ULL << type.width() / 2;
    const std::uint64_t any = (choose.below(1 << 16) * 0x9e3779b97f4a7c15) >> (64 - type.width());
    return to_string(choose.among(std::array{top, top - 1, half, half - 1, any, any})) +
           (type.width() == 64 ? "ul" : "u");
  };
  string text = scalar();
  if (type.size > 1 && choose.one_in(2))
    for (std::uint32_t i = 1; i < type.size; ++i) text += "," + scalar();
  return type.name() + "(" + text + ")";
}

namespace {

constexpr Declaration declarations[] = {
    {"[[", "#extension GL_EXT_control_flow_attributes : require"},
    {"demote", "#extension GL_EXT_demote_to_helper_invocation : require"},
    {"subgroup",
     "#extension GL_KHR_shader_subgroup_arithmetic : require\n#extension GL_KHR_shader_subgroup_ballot : require\n"
     "#extension GL_KHR_shader_subgroup_vote : require"},
    {"S", "struct S { int a; uvec2 b; int d[3]; };"},
    {"R", "struct R { S s[2]; float f; bool b; int e[4]; };"},
    {"inputs", "layout(binding = 0) uniform Inputs { ivec4 inputs[4]; };"},
    {"slots", "layout(binding = 1) buffer Slots { Slot slots[]; };"},
    {"words[", "layout(binding = 2) buffer Words { uint words[]; };"},
    {"mine", "shared int mine[8][2];"},
    {"tuned", "layout(constant_id = 0) const int tuned = 3;"},
    {"bool_false", "layout(constant_id = 1) const bool bool_false = false;"},
    {"table", "const int table[4] = int[4](3, 1, 4, 1);"},
    {"grid", "const int grid[2][3] = int[2][3](int[3](9, -8, 7), int[3](0, 5, -4));"},
    {"records", "const S records[2] = S[2](S(1, uvec2(2, 3), int[3](4, 5, 6)), S(0, uvec2(0), int[3](0, 0, 0)));"},
    {"digest_words", "uint digest_words(uvec4 v) { return v.x + 3u * v.y + 5u * v.z + 7u * v.w; }"},
    {"digest_long", "uint digest_long(uint64_t v) { return uint(v) + 3u * uint(v >> 32); }"},
    {"digest_longs", "uint digest_longs(u64vec4 v) { return digest_long(v.x + 3ul * v.y + 5ul * v.z + 7ul * v.w); }"},
    {"digest_array", "uint digest_array(int v[4]) { return digest_words(uvec4(v[0], v[1], v[2], v[3])); }"},
    {"digest_mat2", "uint digest_mat2(mat2 v) { return digest_words(uvec4(ivec4(v[0], v[1]))); }"},
    {"digest_S", "uint digest_S(S v) { return digest_words(uvec4(v.a, v.b, v.d[0] + 9 * v.d[1] - v.d[2])); }"},
    {"digest_R",
     "uint digest_R(R v) { return digest_S(v.s[0]) - 3u * digest_S(v.s[1]) + uint(int(v.f)) + uint(v.b) + "
     "digest_array(v.e); }"},
};

string indent(const string& code) {
  string text;
  string line;
  std::size_t depth = 0;
  int parentheses = 0;
  for (const char letter : code) {
    if (letter == ' ' && line.empty()) continue;
    line += letter;
    parentheses += (letter == '(') - (letter == ')');
    if (parentheses != 0 || (letter != ';' && letter != '{' && letter != '}')) continue;
    depth -= letter == '}';
    text += string(2 * depth, ' ') + line + "\n";
    depth += letter == '{';
    line.clear();
  }
  return text;
}

}  // namespace

string with_declarations(const string& code, const Flavor& flavor) {
  string text = indent(code);
  const auto uses = [&](std::string_view part) { return text.find(part) != string::npos; };
  const auto declare = [&](std::span<const Declaration> table) {
    for (std::size_t i = table.size(); i-- > 0;) {
      if (!uses(table[i].needed_by)) continue;
      text = string(table[i].text) + "\n" + text;
      if (table[i].needed_by == "slots")
        text = string("struct Slot { uint w[8]; ivec4 v; S s; ") + (uses("slots[id].q") ? "uint64_t" : "uvec2") +
               " q; uint hash; uint unused[9]; };\n" + text;
    }
  };
  declare(flavor.declarations);
  text = "uint id, hash;\n" + text;
  declare(declarations);
  return flavor.notes + "#version 460\n#pragma shader_stage(" + flavor.stage +
         ")\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n" + flavor.layout + "\n" + text;
}

}  // namespace hone::random
