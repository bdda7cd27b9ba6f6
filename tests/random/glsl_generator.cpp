// Random GLSL, from the patterns of glsl_grammar.hpp. Variables are named by their type and declared once used, so
// that removing one statement leaves the meaning of the others alone.
#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "tests/random/generators.hpp"
#include "tests/random/glsl_grammar.hpp"
#include "tests/random/glsl_types.hpp"

namespace hone::random {
namespace {

using grammar::Pattern;
using std::string;
using std::to_string;

constexpr int max_loop_nesting = 3;
// Of one function, with its callees; drivers inline and unroll, and lavapipe cuts long loops short.
constexpr std::uint32_t max_steps = 400;

struct Size {
  int expression_depth;
  int nesting;
  std::uint32_t statements;
  std::uint32_t helpers;
  std::uint32_t odds_of_extras;  // against other integer types and against aggregates, on top of the usual ones
};
constexpr Size full_size{3, 4, 18, 3, 1};
constexpr Size small_size{2, 2, 7, 1, 3};

// Stands for the statements that give the globals their values, until it is known which there are.
constexpr std::string_view start_mark = "@";

struct Parameter {
  Type type;
  bool is_written = false;
};

struct Function {
  string name;
  std::optional<Type> result;
  std::vector<Parameter> parameters;
  std::uint32_t statements = 0;
  std::uint32_t steps = 0;
};

// Where a statement stands.
struct Context {
  int nesting = 0;
  int loops = 0;
  bool can_break = false;
  std::uint32_t repeats = 1;
};

class Writer {
 public:
  Writer(Chooser& choose, const Flavor& flavor)
      : choose_(choose), flavor_(flavor), size_(flavor.is_small ? small_size : full_size) {}

  string program() {
    vector_size_ = 2 + choose_.below(3);
    if (choose_.one_in(size_.odds_of_extras))
      extra_ = choose_.among(
          std::array{Base::i32, Base::u32, Base::i32, Base::i64, Base::u64, Base::i8, Base::u8, Base::i16, Base::u16});
    uses_subgroups_ = choose_.one_in(5) && flavor_.stage == "compute" && !flavor_.is_small;
    uses_aggregates_ = choose_.one_in(2 * size_.odds_of_extras);
    string code = choose_.list('f', 0, size_.helpers, [&] { return helper(); });
    // The checker turns the call into an entry point.
    if (flavor_.has_second_entry_point) code += choose_.part('m', [&] { return "void second() " + entry_point(""); });
    code += choose_.part(
        'm', [&] { return "void main() " + entry_point(flavor_.has_second_entry_point ? "second();" : ""); });
    return with_declarations(with_globals(code), flavor_);
  }

 private:
  [[nodiscard]] string with_globals(string code) const {
    string start = "id = uint(" + flavor_.id + "); hash = 0u;";
    const auto add = [&](const string& name, Type type, const string& value) {
      code = type.name() + " " + name + ";" + code;
      start += name + " = " + value + ";";
    };
    for (const auto& [name, type] : globals_) add(name, type, type.splat("2"));
    if (code.find("tuning") != string::npos) add("tuning", {Base::i32}, "tuned * 2 + 1");
    if (code.find("mine") != string::npos) start += "mine[id] = int[2](1, 2);";
    for (std::size_t at = 0; (at = code.find(start_mark)) != string::npos;) code.replace(at, start_mark.size(), start);
    return code;
  }

  [[nodiscard]] bool allows(Pattern pattern) const {
    return std::ranges::none_of(flavor_.banned, [&](Pattern part) { return pattern.find(part) != Pattern::npos; });
  }

  [[nodiscard]] std::vector<Pattern> rules_for(char symbol) const {
    std::vector<Pattern> patterns;
    for (const Rule& rule : flavor_.rules)
      if (rule.symbol == symbol && (has_room_ || rule.pattern.find("${") == Pattern::npos))
        patterns.push_back(rule.pattern);
    return patterns;
  }

  string by_rule(char symbol) { return expand(choose_.among(rules_for(symbol)), {Base::u32}); }
  bool takes_rule(char symbol, std::uint32_t odds) { return !rules_for(symbol).empty() && choose_.one_in(odds); }

  Type some_type() {
    const std::uint32_t roll = choose_.below(uses_aggregates_ ? 16 : 12);
    if (roll >= 12) return {std::array{Base::inner, Base::outer, Base::array, Base::matrix}[roll - 12]};
    const Base base = std::array{Base::i32, Base::i32, Base::i32, Base::i32,     Base::u32,     Base::u32,
                                 extra_,    extra_,    extra_,    Base::boolean, Base::boolean, Base::f32}[roll];
    return {base, choose_.one_in(4) ? vector_size_ : 1};
  }

  Type some_integer(std::uint32_t size) { return {choose_.among(std::array{Base::i32, Base::u32, extra_}), size}; }

  Type type_for(char letter, Type type) {
    switch (letter) {
      case 'T': return type;
      case 't': return {type.base};
      case 'v': return {type.base, vector_size_};
      case '4': return {type.base, 4};
      case 'x': return some_integer(type.size);
      case 'S': return {Base::inner};
      case 'R': return {Base::outer};
      case 'A': return {Base::array};
      case 'M': return {Base::matrix};
      default: break;
    }
    const std::size_t at = string("BIUFbiuf").find(letter);
    return {std::array{Base::boolean, Base::i32, Base::u32, Base::f32}.at(at % 4), at < 4 ? 1 : type.size};
  }

  string expand(Pattern pattern, Type type) {
    std::map<char, string> bound;
    return choose_.expand(pattern, [&](char what, char which) -> string {
      switch (what) {
        case 'e': return expression(type_for(which, type));
        case 'w': return wide_float(type_for(which, type));
        case 'l': return leaf(type_for(which, type));
        case 'p': return place(type_for(which, type));
        case 'k': return constant(choose_, type_for(which, type));
        case 'n': return type_for(which, type).name();
        case '@': return by_rule(which);
        case '[': return index(which - '0');
        case '{': return which == 's' ? cases() : block(which == 'l');
        case '=':
          if (!bound.contains(which))
            bound[which] = which == 'A' ? variable({Base::array}) : leaf(which == 'p' ? Type{Base::boolean} : type);
          return bound[which];
        default: return special(which, type);
      }
    });
  }

  string one_of(std::span<const Pattern> patterns, Type type) {
    std::size_t at = choose_.below(patterns.size());
    while (!allows(patterns[at])) at = (at + 1) % patterns.size();
    return expand(patterns[at], type);
  }

  string special(char which, Type type) {
    switch (which) {
      case 'w': return type.splat(to_string(type.width() - 1));
      case 'h':
        return type.splat(to_string(choose_.among(std::array{1U, 2U, 0U, 3U, type.width() / 2, type.width() - 1})));
      case 'p': return type.splat(to_string(1 << choose_.below(5)));
      case 'c': return counter(context_.loops);
      case 'j': return jump();
      case 'f': return call_giving(type);
      case 'o': return "hash = hash * 31u +";
      case 'd':
      case 'D': may_have_ended_ |= flavor_.discard == "discard;"; return which == 'd' ? flavor_.discard : "";
      default: break;
    }
    string left = "xyzw";
    string swizzle;
    while (swizzle.size() < type.size) {
      const std::size_t at = choose_.below(left.size());
      swizzle += left[at];
      left.erase(at, 1);
    }
    return swizzle;
  }

  string local(const string& name, Type type) { return locals_.emplace(name, type).first->first; }
  string counter(int level) { return local("count" + to_string(level), {Base::i32}); }

  string variable(Type type) {
    const std::uint32_t roll = choose_.below(6);
    if (roll >= (function_.name == "main" ? 5 : 4)) return globals_.emplace("g_" + type.tag(), type).first->first;
    for (std::size_t i = 0; i < function_.parameters.size(); ++i)
      if (function_.parameters[i].type == type && (roll + i) % 2) return "p" + to_string(i);
    return local((roll < 3 ? "a_" : "b_") + type.tag(), type);
  }

  string index(int bound) {
    const std::uint32_t roll = choose_.below(5);
    if (roll < 2) return to_string(choose_.below(bound));
    const string value = roll == 2 ? variable({Base::i32}) : context_.loops ? counter(context_.loops - 1) : "id";
    return "(uint(" + value + ")" + (bound == 3 ? "%3u)" : "&" + to_string(bound - 1) + "u)");
  }

  string place(Type type) {
    return choose_.part('p', [&] {
      if (type == Type{Base::u32} && takes_rule('p', 2)) return by_rule('p');
      if (!choose_.one_in(uses_aggregates_ || type == Type{Base::u32} ? 2 : 6)) return variable(type);
      if (type.size > 1) return type.size == 4 ? variable(type) + ".wzxy" : expand("$p4.$#z", type);
      switch (type.base) {
        case Base::i32: return one_of(grammar::int_places, type);
        case Base::u32: return one_of(grammar::uint_places, type);
        case Base::f32: return one_of(grammar::float_places, type);
        case Base::boolean: return expand("$pR.b", type);
        case Base::inner: return one_of(grammar::inner_struct_places, type);
        case Base::array: return expand("$pR.e", type);
        case Base::u64: return one_of(grammar::wide_places, type);
        default: return type.is_aggregate() ? variable(type) : expand("$pv`.x [$[2]`", type);
      }
    });
  }

  string leaf(Type type) {
    return choose_.part('l', [&] {
      const std::uint32_t roll = choose_.below(8);
      if (roll == 0 || (roll == 1 && type.base != Base::boolean)) return constant(choose_, type);
      if (roll > 3 || !type.is_integer()) return place(type);
      if (roll == 2 && context_.loops) return type.splat(counter(choose_.below(context_.loops)));
      return type.splat(choose_.one_in(6) ? counter(0) : expand("`id inputs[$[4].x inputs[1][$[4] id tuning`", type));
    });
  }

  // Stops at leaves more often the deeper it is.
  string descend(Type type, const std::function<string()>& inner) {
    return choose_.part('e', [&] {
      if (choose_.below(size_.expression_depth + 1) <= static_cast<std::uint32_t>(depth_)) return leaf(type);
      ++depth_;
      string text = inner();
      --depth_;
      return text;
    });
  }

  string wide_float(Type type) {
    return descend(type, [&] { return one_of(grammar::wide_floats, type); });
  }

  string expression(Type type) {
    return descend(type, [&] { return operation(type); });
  }

  string operation(Type type) {
    if (type.is_integer() && takes_rule('e', 2)) return type.splat(by_rule('e'));
    const std::uint32_t roll = choose_.below(16);
    if (roll >= 14) return one_of(grammar::any_type, type);
    if (!type.is_aggregate() && roll >= (type.size > 1 ? 9 : 13))
      return type.size > 1 ? one_of(grammar::vectors, type) : one_of(grammar::scalars, type);
    switch (type.base) {
      case Base::inner: return one_of(grammar::inner_structs, type);
      case Base::outer: return one_of(grammar::outer_structs, type);
      case Base::array: return one_of(grammar::arrays, type);
      case Base::matrix: return one_of(grammar::matrices, type);
      case Base::f32: return one_of(grammar::floats, type);
      case Base::boolean:
        if (type.size > 1) return one_of(grammar::vector_bools, type);
        return roll > 9 ? one_of(grammar::comparisons, some_integer(1)) : one_of(grammar::scalar_bools, type);
      default: break;
    }
    if (type.width() == 32 && uses_subgroups_ && roll >= 5 && roll <= 7) return one_of(grammar::subgroup_words, type);
    if (type.width() == 32 && roll == 4) return one_of(grammar::words, type);
    if (roll == 8)
      return type.is_signed() ? one_of(grammar::signed_integers, type) : one_of(grammar::unsigned_integers, type);
    return roll > 10 ? one_of(grammar::scalar_integers, type) : one_of(grammar::integers, type);
  }

  // Nothing where the budget has no room for it.
  std::optional<string> call(const Function& callee) {
    if (function_.steps + context_.repeats * callee.steps > max_steps ||
        function_.statements + callee.statements > 2 * size_.statements)
      return {};
    function_.steps += context_.repeats * callee.steps;
    function_.statements += callee.statements / 2;
    string arguments;
    for (const Parameter& parameter : callee.parameters) {
      if (!arguments.empty()) arguments += ", ";
      arguments += parameter.is_written ? place(parameter.type) : expression(parameter.type);
    }
    return callee.name + "(" + arguments + ")";
  }

  string call_giving(Type type) {
    const Function* const callee = functions_.empty() ? nullptr : &functions_[choose_.below(functions_.size())];
    const std::optional<string> text = callee ? call(*callee) : std::nullopt;
    if (!text) return leaf(type);
    if (callee->result == type) return *text;
    if (callee->result && type.is_integer()) return type.splat(callee->result->digest(*text));
    return "(" + *text + ", " + leaf(type) + ")";
  }

  static string observe(const string& word) { return "hash = hash * 31u + " + word + ";"; }

  string write_result() { return rules_for('r').empty() ? "slots[id].hash = hash;" : by_rule('r'); }

  string leave() {
    may_have_left_ = true;
    if (function_.name == "main") return write_result() + "return;";
    return function_.result ? "return " + expression(*function_.result) + ";" : "return;";
  }

  string jump() {
    return choose_.part('j', [&]() -> string {
      const std::uint32_t roll = choose_.below(8);
      if (roll < 3 && context_.can_break) return "break;";
      if (roll < 6 && context_.loops) return "continue;";
      if (roll == 7 && !flavor_.discard.empty()) return "slots[id].hash = hash; " + special('d', {});
      // A return from main hides all that follows.
      return function_.name != "main" || roll == 6 ? leave() : observe("1u");
    });
  }

  string statements(std::uint32_t least, std::uint32_t most) {
    return choose_.list('s', least, most, [&] { return statement(); });
  }

  string nested(Context inner, const std::function<string()>& body) {
    ++inner.nesting;
    const Context outer = std::exchange(context_, inner);
    string text = "{" + choose_.part('b', body) + "}";
    context_ = outer;
    return text;
  }

  string block(bool is_loop) {
    return nested(is_loop ? Context{context_.nesting, context_.loops + 1, true, context_.repeats * 4} : context_, [&] {
      const string text = statements(1, is_loop ? 3 : 2);
      return choose_.one_in(is_loop ? 10 : 3) ? text + jump() : text;
    });
  }

  string cases() {
    return nested({context_.nesting, context_.loops, true, context_.repeats}, [&] {
      std::vector<string> labels{"case 0:", "case 1:", "default:", "case 2:", "case 3:", "case 5: case -1:"};
      const string text = choose_.list('c', 1, 4, [&] {
        if (labels.empty()) return string();
        const auto label = labels.begin() + choose_.below(labels.size());
        string arm = *label;
        labels.erase(label);
        arm += statements(0, 2);
        const std::uint32_t ending = choose_.below(4);
        return arm + (ending == 0 ? "" : ending == 1 ? jump() : "break;");
      });
      return text + (text.empty() ? "default: break;" : text.ends_with(':') ? "break;" : "");
    });
  }

  string loop() {
    const Pattern pattern = choose_.among(grammar::loops);
    const string start = pattern.starts_with("do") ? counter(context_.loops) + " = 0;" : "";
    const string hint = choose_.among(std::array{"", "", "", "[[unroll]] ", "[[unroll]] ", "[[unroll]] ", "[[loop]] "});
    return start + hint + expand(pattern, some_integer(1));
  }

  string statement() {
    function_.steps += context_.repeats;
    const bool has_room = has_room_ = ++function_.statements < size_.statements && context_.nesting < size_.nesting &&
                                      context_.loops < max_loop_nesting;
    const bool is_reached_by_all =
        function_.name == "main" && context_.nesting == 0 && !may_have_left_ && !may_have_ended_;
    if (is_reached_by_all && takes_rule('u', 2)) return by_rule('u');
    if (takes_rule('s', 2)) return by_rule('s');
    if (takes_rule('p', 4)) return expand("$@p `= += ^=` $eU;", {Base::u32});
    if (takes_rule('e', 4)) return observe(by_rule('e'));
    const std::uint32_t roll = choose_.below(16);
    if (has_room && roll >= 9) return roll >= 13 ? loop() : one_of(grammar::selections, {Base::i32});
    if (roll == 8 && !functions_.empty()) return observe("uint(" + call_giving({Base::u32}) + ")");
    if (roll == 7 && is_reached_by_all && allows("mine"))
      return expand("mine[id][0] = $eI; barrier(); a_next = mine[id ^ 1u][0]; barrier(); hash += uint(", {Base::i32}) +
             local("a_next", {Base::i32}) + ");";
    const Type type = some_type();
    if (roll == 1 || roll == 2) return observe(type.digest(expression(type)));
    return expand(type.is_integer() ? "$pT `= = += ^= -=` $eT;" : "$pT = $eT;", type);
  }

  // `first` and `last` go around the statements.
  string body(const string& first, std::uint32_t least, std::uint32_t most, const std::function<string()>& last) {
    const std::uint32_t constant_starts = choose_.below(1 << 16);
    const std::uint32_t observed = choose_.below(1 << 16) | choose_.below(1 << 16);
    string text = statements(least, most);
    const string ending = last();
    string declarations;
    for (const auto& [name, type] : locals_) {
      std::uint32_t bit = 0;
      for (const char letter : name) bit = (bit * 7 + letter) % 13;
      const bool is_constant = (constant_starts >> bit & 1) == 0 || name.starts_with("count");
      declarations += type.name() + " " + name + " = " +
                      type.splat(is_constant ? to_string(bit % 4) : "(int(id) * 5 + inputs[0].y & 15)") + ";";
      if (observed >> bit & 1) text += observe(type.digest(name));
    }
    locals_.clear();
    return "{" + declarations + first + text + ending + "}";
  }

  string helper() {
    function_ = {"f" + to_string(functions_.size())};
    if (!choose_.one_in(4)) function_.result = some_type();
    string first;
    string parameters = choose_.list('a', 0, 3, [&] {
      const string name = "p" + to_string(function_.parameters.size());
      const string qualifier = choose_.word("in inout inout out");
      const Type type = function_.parameters.emplace_back(Parameter{some_type(), qualifier != "in"}).type;
      if (qualifier == "out") first += name + " = " + type.splat("1") + ";";
      return ", " + qualifier + " " + type.name() + " " + name;
    });
    const string code = body(first, 1, 3, [&] { return leave(); });
    parameters.erase(0, 2);
    const auto define = [&](const string& text) {
      functions_.push_back(function_);
      return (function_.result ? function_.result->name() : "void") + " " + function_.name + "(" + parameters + ") " +
             text;
    };
    if (!choose_.one_in(5)) return define(code);
    // Two functions that are equal, or differ in one constant.
    const string original = define("{" + observe("1u") + code + "}");
    function_.name = "f" + to_string(functions_.size());
    return original + define("{" + observe(choose_.word("1u 2u")) + code + "}");
  }

  string entry_point(const string& call) {
    function_ = {"main"};
    may_have_left_ = false;
    string first;
    for (const Pattern pattern : rules_for('f')) first += expand(pattern, {Base::u32});
    const string code = body(first, 3, flavor_.is_small ? 5 : 6, [&] {
      string ending;
      // A global that main leaves alone may belong to one helper.
      for (const auto& [name, type] : globals_)
        if (!choose_.one_in(2)) ending += observe(type.digest(name));
      return ending + write_result();
    });
    return "{" + call + string(start_mark) + code.substr(1);
  }

  Chooser& choose_;
  const Flavor& flavor_;
  Size size_;
  std::uint32_t vector_size_ = 2;
  Base extra_ = Base::i32;
  bool uses_subgroups_ = false;
  bool uses_aggregates_ = false;
  bool may_have_ended_ = false;  // by a discard in any function so far
  std::map<string, Type> globals_;
  std::vector<Function> functions_;

  Function function_;
  std::map<string, Type> locals_;
  Context context_;
  int depth_ = 0;
  bool may_have_left_ = false;
  bool has_room_ = false;  // for a statement with others in it
};

}  // namespace

string generate_glsl(Chooser& choose, const Flavor& flavor) { return Writer(choose, flavor).program(); }

}  // namespace hone::random
