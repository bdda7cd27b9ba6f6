// Random SPIR-V assembly in SSA form, with every shape of structured control flow: loops tested at the top, in the
// middle or at the bottom, single-block loops, exits straight from a conditional branch, merges that head the next
// construct, continue targets that head an inner loop, and unreachable blocks with and without code in them.
#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "tests/random/generators.hpp"
#include "tests/random/interface.hpp"
#include "tests/random/spirv_grammar.hpp"

namespace hone::random {
namespace {

using std::string;
using std::to_string;

constexpr std::string_view register_types = "uuupvsq";
constexpr std::uint32_t max_statements = 22;
constexpr int max_nesting = 4;
constexpr int max_loop_nesting = 3;

using Registers = std::array<string, register_types.size()>;

struct Label {
  string id;
  std::map<string, Registers> incoming;  // by predecessor
};

struct Context {
  Label* loop_merge = nullptr;
  Label* loop_continue = nullptr;
  Label* switch_merge = nullptr;
  string counter = "%id";
  int nesting = 0;
  int loops = 0;
  bool may_return = true;  // not from a continue construct
};

class Writer {
 public:
  explicit Writer(Chooser& choose) : choose_(choose) {}

  string program() {
    is_old_ = choose_.one_in(3);
    is_wide_ = choose_.one_in(5);
    computes_its_size_ = choose_.one_in(10);
    string code = choose_.list('f', 0, 2, [&] { return function(false); });
    code += choose_.part('m', [&] { return function(true); });
    return with_declarations(code);
  }

 private:
  string fresh() { return "%" + to_string(++last_id_); }
  Label& label() { return labels_.emplace_back(Label{fresh()}); }
  [[nodiscard]] std::size_t register_count() const { return registers_.size() - !is_wide_; }
  [[nodiscard]] bool is_open() const { return !block_.empty(); }
  [[nodiscard]] bool may_nest_a_loop() const { return context_.loops < (is_main_ ? max_loop_nesting : 2); }

  string read(char type) {
    if (choose_.below(6) == 0) return type == 'u' ? constant() : choose_.word("%null_ %some_") + type;
    if (type == 'u' && choose_.one_in(6)) return context_.counter;
    return registers_[register_of(type)];
  }

  std::size_t register_of(char type) { return type == 'u' ? choose_.below(3) : register_types.find(type); }
  string constant() { return choose_.word("%u1 %u0 %u2 %u3 %u8 %ones %top %also1 %null_u %tuned %derived"); }

  string value(const string& operation) {
    const string id = fresh();
    lines_.push_back(id + " = " + operation);
    return id;
  }

  string index(char bound) {
    if (!choose_.one_in(3)) return "%u" + to_string(choose_.below(std::min(bound - '0', 4)));
    return value("OpUMod %u " + read('u') + " %u" + bound);
  }

  string pointer(char type) {
    if (type == 'b') return slot_word(choose_.word("%first %second"), index('8'));
    const string root = choose_.word(is_main_ ? "%x %y %global" : "%x %y %global %argument");
    const string storage = root == "%global" ? "%Private_" : "%Function_";
    if (type == 'u' && root != "%argument" && !choose_.one_in(2)) return variable(root + "_u");
    string whole = variable(root + "_s");
    if (type == 's') return choose_.one_in(8) ? value("OpCopyObject " + storage + "s " + whole) : whole;
    const auto chain = [&](char pointee, const string& path) {
      return value(choose_.word("OpAccessChain OpInBoundsAccessChain") + " " + storage + pointee + " " + path);
    };
    if (type == 'a') return chain('a', whole + " %u1");
    const std::uint32_t roll = choose_.below(4);
    if (roll == 0) return chain('u', whole + " %i0");
    const string base = roll == 1 ? whole + " %u2" : roll == 2 ? whole + " %i1" : chain('a', whole + " %u1");
    return chain('u', base + " " + index(roll == 1 ? '2' : '3'));
  }

  string variable(const string& name) {
    if (name.size() == 4) variables_.insert(name);
    return name + (name.starts_with("%global") ? "" : function_);
  }

  string slot_word(const string& buffer, const string& word) {
    return value("OpAccessChain %Buffer_u " + buffer + " %u0 " + value("OpIAdd %u %slot" + function_ + " " + word));
  }

  void emit(std::string_view pattern) {
    std::map<char, string> temporaries;
    Registers next = registers_;
    for (const string& instruction : base::split(pattern, ';')) {
      string line = choose_.expand(instruction, [&](char what, char which) {
        switch (what) {
          case 'r': return read(which);
          case 'w': return next[register_of(which)] = fresh();
          case 'k': return constant();
          case '[': return index(which);
          case '@': return pointer(which);
          default: return temporaries.contains(which) ? temporaries[which] : temporaries[which] = fresh();
        }
      });
      lines_.push_back(line.erase(0, line.find_first_not_of(' ')));
    }
    registers_ = next;
  }

  void operation() {
    const std::uint32_t roll = choose_.below(16);
    emit(roll > 11 && is_wide_    ? choose_.among(grammar::wide_operations)
         : roll == 11 && !is_old_ ? choose_.among(grammar::new_operations)
                                  : choose_.among(grammar::operations));
  }

  string condition() {
    return choose_.part('c', [&] {
      if (choose_.below(4) == 0) return read('p');
      emit(choose_.among(grammar::conditions));
      return registers_[register_of('p')];
    });
  }

  void end_block(const string& terminator, const std::vector<Label*>& targets = {}) {
    lines_.push_back(terminator);
    for (Label* const target : targets) target->incoming[block_] = registers_;
    block_.clear();
  }

  void branch(Label& target) {
    if (is_open()) end_block("OpBranch " + target.id, {&target});
  }

  void branch_if(const string& test, Label& yes, Label& no) {
    end_block("OpBranchConditional " + test + " " + yes.id + " " + no.id + (choose_.one_in(8) ? " 3 5" : ""),
              {&yes, &no});
  }

  static string phi(std::size_t at, const Label& label) {
    string text = string("OpPhi %") + register_types[at];
    for (const auto& [predecessor, values] : label.incoming) text += " " + values[at] + " " + predecessor;
    return text;
  }

  void reset_registers() {
    for (std::size_t i = 0; i < registers_.size(); ++i) registers_[i] = string("%some_") + register_types[i];
  }

  void start(Label& label, bool needs_code = false) {
    lines_.push_back(label.id + " = OpLabel");
    block_ = label.id;
    if (label.incoming.empty()) {
      reset_registers();
      if (!needs_code && context_.may_return && !choose_.one_in(3)) end_block("OpUnreachable");
      return;
    }
    registers_ = label.incoming.begin()->second;
    const std::size_t needless = choose_.one_in(4) ? choose_.below(3) : registers_.size();
    for (std::size_t i = 0; i < registers_.size(); ++i) {
      const auto differs = [&](const auto& edge) { return edge.second[i] != registers_[i]; };
      if (i == needless || std::ranges::any_of(label.incoming, differs)) registers_[i] = value(phi(i, label));
    }
  }

  // A block that a branch from here may go to, to leave some construct.
  Label* some_exit() {
    return choose_.among(std::array{context_.switch_merge ? context_.switch_merge : context_.loop_merge,
                                    context_.loop_merge, context_.loop_continue});
  }

  void leave() {
    if (!is_main_) return end_block("OpReturnValue " + read('u'));
    string sum = registers_[0];
    const auto add = [&](const string& word) {
      sum = value("OpIAdd %u " + value("OpIMul %u " + sum + " %u31") + " " + word);
    };
    const std::uint32_t observed = choose_.below(64) | choose_.below(64);
    if (observed & 1) add(registers_[1]);
    if (observed & 2) add(registers_[2]);
    if (observed & 4) add(value("OpSelect %u " + registers_[3] + " %u1 %u2"));
    if (observed & 8) add(value("OpVectorExtractDynamic %u " + registers_[4] + " %lane"));
    if (observed & 16) add(value("OpCompositeExtract %u " + registers_[5] + choose_.expand(" `1 2` `0 1`", {})));
    if (observed & 32) add(value("OpLoad %u " + pointer('u')));
    for (const string& name : variables_) {
      if (choose_.one_in(2)) continue;
      const string content = value(string("OpLoad %") + name.back() + " " + name);
      add(name.back() == 'u' ? content : value("OpCompositeExtract %u " + content + choose_.expand(" 1 `0 1 2`", {})));
    }
    lines_.push_back("OpStore " + slot_word("%first", "%u31") + " " + sum);
    end_block("OpReturn");
  }

  void statements(std::uint32_t least, std::uint32_t most) {
    choose_.list('s', least, most, [&] {
      if (is_open()) statement();
      return string();
    });
  }

  // An arm of a construct, which may end in a jump.
  void arm(Label& next, std::uint32_t jump_odds = 3) {
    ++context_.nesting;
    choose_.part('b', [&] {
      statements(0, 3);
      if (!is_open() || !choose_.one_in(jump_odds)) return string();
      Label* const exit = some_exit();
      if (exit && !choose_.one_in(4))
        choose_.one_in(3) ? branch_if(condition(), *exit, next) : branch(*exit);
      else if (context_.may_return && (!is_main_ || choose_.one_in(3)))
        leave();
      return string();
    });
    branch(next);
    --context_.nesting;
  }

  void selection() {
    const std::uint32_t shape = choose_.below(8);
    const string test = shape == 5 ? value("OpULessThan %p %id %u8") : condition();
    Label& merge = label();
    Label& yes = shape == 3 ? merge : label();
    Label* const exit = shape == 4 ? some_exit() : nullptr;
    Label& no = exit ? *exit : shape < 2 ? merge : label();
    lines_.push_back("OpSelectionMerge " + merge.id + " " + choose_.word("None None None Flatten DontFlatten"));
    branch_if(test, yes, no);
    for (Label* const side : {&yes, &no}) {
      if (side == &merge || side == exit) continue;
      start(*side);
      shape == 5 && side == &no&& context_.may_return ? end_block("OpUnreachable") : arm(merge);
    }
    start(merge);
  }

  void conditional_exit() {
    Label* const exit = some_exit();
    if (!exit) return operation();
    const string test = condition();
    Label& rest = label();
    choose_.one_in(2) ? branch_if(test, rest, *exit) : branch_if(test, *exit, rest);
    start(rest);
  }

  void switch_statement() {
    const bool is_wide = is_wide_ && choose_.one_in(3);
    const string selector = is_wide ? read('q') : value("OpBitwiseAnd %u " + read('u') + " %u3");
    Label& merge = label();
    std::vector<Label*> cases(choose_.below(4));
    for (Label*& target : cases) target = &label();
    std::vector<Label*> targets{!cases.empty() && choose_.one_in(2) ? choose_.among(cases) : &merge};
    string terminator = "OpSwitch " + selector + " " + targets[0]->id;
    std::vector<string> literals{"0", "1", "2", "3", is_wide ? "8589934590" : "7", "4294967295", "9"};
    const auto add_case = [&](Label& target) {
      const auto literal = literals.begin() + choose_.below(literals.size() / 2 + 1);
      terminator += " " + *literal + " " + targets.emplace_back(&target)->id;
      literals.erase(literal);
    };
    for (Label* const target : cases) {
      if (target != targets[0] || target != cases.back() || choose_.one_in(2)) add_case(*target);
      if (choose_.one_in(4)) add_case(*target);
    }
    if (choose_.one_in(4)) add_case(merge);
    lines_.push_back("OpSelectionMerge " + merge.id + " None");
    end_block(terminator, targets);
    Label* const outer = std::exchange(context_.switch_merge, &merge);
    for (std::size_t i = 0; i < cases.size(); ++i) {
      start(*cases[i]);
      arm(i + 1 < cases.size() && choose_.one_in(2) ? *cases[i + 1] : merge);
    }
    context_.switch_merge = outer;
    start(merge);
  }

  void loop(Label& header) {
    enum Shape { top, middle, bottom, single_block, once };
    const auto shape = static_cast<Shape>(choose_.below(5));
    const string bound = choose_.word("%u2 %u3 %u1 %u0 %u2 %u3 %lane %tuned");
    Label& merge = label();
    Label& latch = shape == single_block ? header : label();
    branch(header);
    string counter_phi = "OpPhi %u ";
    for (const auto& edge : header.incoming) counter_phi += "%u0 " + edge.first + " ";

    // The header's phis are filled in once the back edge is known.
    lines_.push_back(header.id + " = OpLabel");
    block_ = header.id;
    const std::size_t first_phi = lines_.size();
    for (std::size_t i = 0; i < register_count(); ++i) registers_[i] = value("");
    const string counter = value("");
    const Context outer = std::exchange(
        context_, {&merge, &latch, nullptr, counter, context_.nesting, context_.loops + 1, context_.may_return});
    const auto test = [&](Label& stay) {
      const bool is_inverted = choose_.one_in(2);
      const string outcome =
          value((is_inverted ? "OpUGreaterThanEqual %p " : "OpULessThan %p ") + counter + " " + bound);
      return [&, is_inverted, outcome] {
        is_inverted ? branch_if(outcome, merge, stay) : branch_if(outcome, stay, merge);
      };
    };
    const auto declare = [&] {
      lines_.push_back("OpLoopMerge " + merge.id + " " + latch.id + " " +
                       choose_.word("None Unroll Unroll DontUnroll"));
    };
    const auto operations = [&] {
      choose_.list('o', 0, 2, [&] {
        choose_.one_in(6) ? call() : operation();
        return string();
      });
    };

    operations();
    if (shape != single_block) {
      Label& body = label();
      if (shape == top) {
        const auto finish = test(body);
        declare();
        finish();
      } else {
        declare();
        branch(body);
      }
      start(body);
      if (shape == middle) {
        operations();
        Label& rest = label();
        test(rest)();
        start(rest);
      }
      arm(shape == once && choose_.one_in(2) ? merge : latch, 8);
      context_ = {nullptr, nullptr, nullptr, counter, context_.nesting + 1, context_.loops, false};
      if (!latch.incoming.empty() && may_nest_a_loop() && choose_.one_in(6)) {
        loop(latch);
      } else {
        start(latch, true);
        statements(0, 1);
      }
    }
    const string next = value("OpIAdd %u " + counter + " %u1");
    const string back = block_;
    if (shape == top || shape == middle) {
      branch(header);
    } else if (shape == once) {
      branch_if("%false", header, merge);
    } else {
      const auto finish = test(header);
      if (shape == single_block) declare();
      finish();
    }
    for (std::size_t i = 0; i < register_count(); ++i) lines_[first_phi + i] += phi(i, header);
    lines_[first_phi + register_count()] += counter_phi + next + " " + back;
    context_ = outer;
    start(merge);
  }

  void call() {
    if (helpers_ == 0 || calls_left_ == 0 || context_.loops > 2) return operation();
    --calls_left_;
    const string callee = "%f" + to_string(choose_.below(helpers_));
    const string argument = variable(choose_.word(is_main_ ? "%x_s %y_s" : "%x_s %argument_s"));
    emit("$wu = OpFunctionCall %u " + callee + " $ru " + argument);
  }

  void statement() {
    const bool has_room = ++statements_ < max_statements && context_.nesting < max_nesting;
    const std::uint32_t roll = choose_.below(has_room ? 20 : 12);
    if (roll < 9) return operation();
    if (roll < 11) return call();
    if (roll < 13) return conditional_exit();
    if (roll < 16) return selection();
    if (roll < 17) return switch_statement();
    may_nest_a_loop() ? loop(label()) : selection();
  }

  // Shows whether a variable starts anew at each call, as a local must and a Private one must not.
  void count_calls() {
    const string counter = choose_.one_in(2) ? "%calls_u" : pointer('u');
    const string count = value("OpIAdd %u " + value("OpLoad %u " + counter) + " %u1");
    lines_.push_back("OpStore " + counter + " " + count);
    lines_.push_back("OpStore " + slot_word("%first", "%u8") + " " + count);
  }

  string function(bool is_main) {
    is_main_ = is_main;
    function_ = is_main ? "" : "_" + to_string(helpers_);
    statements_ = is_main ? 0 : max_statements / 2;
    calls_left_ = is_main ? 3 : 1;
    block_ = fresh();
    string text = is_main ? "%main = OpFunction %void None %main_type\n"
                          : "%f" + to_string(helpers_) + " = OpFunction %u " +
                                choose_.word("None None None Inline DontInline") + " %helper_type\n%argument" +
                                function_ + " = OpFunctionParameter %u\n%argument_s" + function_ +
                                " = OpFunctionParameter %Function_s\n";
    text += block_ + " = OpLabel\n";
    lines_ = {"%id = OpLoad %u %index", "%lane = OpBitwiseAnd %u %id %u3",
              "%slot" + function_ + " = OpIMul %u %id %u32"};
    reset_registers();
    registers_[0] = "%id";
    if (!is_main) registers_[1] = "%argument" + function_;
    if (!is_main && choose_.one_in(2)) count_calls();
    statements(is_main ? 3 : 2, is_main ? 8 : 4);
    if (is_open()) leave();
    for (const string& name : std::exchange(variables_, {}))
      text += name + function_ + " = OpVariable %Function_" + name.back() + " Function " +
              (name[1] == 'x' ? "%some_" : "%null_") + name.back() + "\n";
    for (const string& line : lines_) {
      for (const string& word : base::split(line, ' '))
        text += word + (word == "%id" || word == "%lane" ? function_ : "") + " ";
      text.back() = '\n';
    }
    ++helpers_;
    return text + "OpFunctionEnd\n";
  }

  [[nodiscard]] string with_declarations(string text) const {
    const auto uses = [&](std::string_view line) {
      const string id(line.substr(0, line.find(' ')));
      if (id == "%group_size") return computes_its_size_;
      return text.find(id + " ") != string::npos || text.find(id + "\n") != string::npos;
    };
    for (std::size_t i = std::size(grammar::declarations); i-- > 0;)
      if (uses(grammar::declarations[i])) text = string(grammar::declarations[i]) + "\n" + text;
    string head = string("; Version: 1.") + (is_old_ ? "3" : "5") + "\nOpCapability Shader\n" +
                  (uses("%q") ? "OpCapability Int64\n" : "") +
                  "%glsl = OpExtInstImport \"GLSL.std.450\"\nOpMemoryModel Logical GLSL450\n"
                  "OpEntryPoint GLCompute %main \"main\" %index";
    for (const char* const global : {"%first", "%second", "%global_u", "%global_s", "%calls_u"})
      if (!is_old_ && uses(global)) head += string(" ") + global;
    head += computes_its_size_
                ? "\nOpExecutionMode %main LocalSize 1 1 1\nOpDecorate %group_size BuiltIn WorkgroupSize\n"
                : "\nOpExecutionMode %main LocalSize 8 1 1\n";
    for (const std::string_view decoration : grammar::decorations)
      if (uses(decoration)) head += "OpDecorate " + string(decoration) + "\n";
    return head + (uses("%block") ? "OpMemberDecorate %block 0 Offset 0\n" : "") + text;
  }

  Chooser& choose_;
  bool is_old_ = false;
  bool is_wide_ = false;
  bool computes_its_size_ = false;  // of the workgroup
  std::uint32_t last_id_ = 0;
  std::uint32_t helpers_ = 0;
  std::deque<Label> labels_;

  bool is_main_ = false;
  string function_;  // the suffix of its named ids
  std::uint32_t statements_ = 0;
  std::uint32_t calls_left_ = 0;
  std::set<string> variables_;
  std::vector<string> lines_;
  string block_;  // empty after a terminator
  Registers registers_;
  Context context_;
};

}  // namespace

string generate_spirv(Chooser& choose) { return Writer(choose).program(); }

}  // namespace hone::random
