// glslang's mistakes, and what becomes of them:
//
// - A struct's member has the line where it is declared, but the file where the struct is first used. It moves to the
//   file that has its name on that line, and takes the struct along.
// - A line or a column lies outside the source text, after #line or inside a macro. It becomes unknown.
// - A global variable stands for a value that a function computes. It keeps its name and type, and stands for nothing.
// - A type is id 0, as for the element of a descriptor heap. It becomes a basic type named "?".
#include "frontend/glsl/debug_repair.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "base/text.hpp"
#include "spirv/instructions.hpp"

namespace hone::frontend {
namespace {

using spirv::Op;
using spirv::RawInstruction;
using spirv::Words;
using Id = std::uint32_t;
using Lines = std::vector<std::string_view>;

enum DebugOp : std::uint8_t {
  info_none = 0,
  type_basic = 2,
  type_alias = 7,
  type_enum = 9,
  type_composite = 10,
  type_member = 11,
  global_variable = 18,
  function_declaration = 19,
  function = 20,
  lexical_block = 21,
  local_variable = 26,
  source = 35,
  source_continued = 102,
  line = 103,
  no_line = 104,
};

// Positions among the words of an OpExtInst.
constexpr std::size_t type_at = 1;
constexpr std::size_t result_at = 2;
constexpr std::size_t number_at = 4;
constexpr std::size_t arguments_at = 5;
constexpr std::size_t name_at = arguments_at;
constexpr std::size_t declared_source_at = arguments_at + 2;  // a line and a column follow it
constexpr std::size_t variable_at = arguments_at + 7;
constexpr std::size_t members_at = arguments_at + 9;

constexpr std::uint32_t first_word(Op op, std::uint32_t length) { return length << 16 | static_cast<Id>(op); }

Lines lines_of(std::string_view text) {
  Lines lines;
  while (!text.empty()) lines.push_back(base::take_line(text));
  return lines;
}

bool has_word(const Lines& lines, std::uint32_t number, std::string_view word) {
  if (number == 0 || number > lines.size() || word.empty()) return false;
  const std::string_view text = lines[number - 1];
  const auto is_letter = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if (!is_letter(at - 1) && !is_letter(at + word.size())) return true;
  }
  return false;
}

struct Source {
  std::vector<RawInstruction> instructions;  // the DebugSource, and those that continue it
  std::string embedded_text;
  Lines embedded_lines;  // what the validator holds positions against
  Lines file_lines;
};

class Repair {
 public:
  Repair(const Words& spirv, std::span<const SourceFile* const> files) : input_(spirv) {
    for (const RawInstruction in : spirv::Instructions(spirv)) learn(in);
    for (auto& [id, source] : sources_) {
      source.embedded_lines = lines_of(source.embedded_text);
      const std::string_view name = strings_[source.instructions.front().words[name_at]];
      const auto file = std::ranges::find(files, name, &SourceFile::name);
      if (file != files.end()) source.file_lines = lines_of((*file)->text);
    }
  }

  Words run() && {
    if (sources_.empty()) return input_;
    output_.assign(input_.begin(), input_.begin() + spirv::header_words);
    for (const RawInstruction in : spirv::Instructions(input_)) {
      if (!is_debug_info(in)) {
        append(in.words);
      } else if (in.words[number_at] == source) {
        append_source(in.words[result_at]);
      } else if (in.words[number_at] != source_continued) {
        Words words(in.words.begin(), in.words.end());
        mend(words);
        append(words);
      }
    }
    return std::move(output_);
  }

 private:
  struct Place {
    Id source = 0;
    std::uint32_t line = 0;
  };

  [[nodiscard]] bool is_debug_info(RawInstruction in) const { return in.op() == Op::ExtInst && in[2] == set_; }

  void learn(RawInstruction in) {
    if (in.op() == Op::ExtInstImport && in.string_at(1).starts_with("NonSemantic.Shader.DebugInfo")) set_ = in[0];
    if (in.op() == Op::String) {
      strings_[in[0]] = in.string_at(1);
      strings_end_ = static_cast<std::ptrdiff_t>(in.offset + in.words.size());
    }
    if (in.op() == Op::Constant) values_[in[1]] = in[2];
    if (in.op() == Op::TypeInt && in[1] == 32 && in[2] == 0) uint_type_ = in[0];
    if (!is_debug_info(in)) return;
    const std::uint32_t number = in.words[number_at];
    if (number == source) last_source_ = &sources_[in.words[result_at]];
    if (number != source && number != source_continued) return;
    last_source_->instructions.push_back(in);
    if (number == source_continued || in.words.size() > name_at + 1) {
      last_source_->embedded_text += strings_[in.words.back()];
    }
  }

  void append(std::span<const std::uint32_t> words) {
    const spirv::OpcodeInfo& info = spirv::opcode_info(RawInstruction{words}.op());
    if (info.has_result && info.has_type) defined_.insert(words[result_at]);
    output_.insert(output_.end(), words.begin(), words.end());
  }

  // Once, and before its first use.
  void append_source(Id id) {
    if (defined_.contains(id)) return;
    for (const RawInstruction in : sources_[id].instructions) append(in.words);
  }

  Id new_id() { return output_[3]++; }

  Id constant(std::uint32_t value) {
    Id& id = made_constants_[value];
    if (id == 0) {
      id = new_id();
      values_[id] = value;
      append(Words{first_word(Op::Constant, 4), uint_type_, id, value});
    }
    return id;
  }

  // With no size, no encoding and no flags.
  Id unknown_type(Id void_type) {
    if (unknown_type_ != 0) return unknown_type_;
    const Id name = new_id();
    const Id zero = constant(0);
    output_.insert(output_.begin() + strings_end_, {first_word(Op::String, 3), name, '?'});
    unknown_type_ = new_id();
    append(Words{first_word(Op::ExtInst, arguments_at + 4), void_type, unknown_type_, set_, type_basic, name, zero,
                 zero, zero});
    return unknown_type_;
  }

  void mend(Words& words) {
    for (Id& argument : std::span(words).subspan(arguments_at)) {
      if (argument == 0) argument = unknown_type(words[type_at]);
    }
    switch (words[number_at]) {
      case type_member: place_member(words); break;
      case type_composite: place_with_members(words); break;
      case global_variable: forget_later_value(words); break;
      case type_alias:
      case type_enum:
      case function_declaration:
      case function:
      case local_variable: break;
      case lexical_block: return keep_within_text(words, arguments_at);
      case line: return forget_line_outside_text(words);
      default: return;
    }
    keep_within_text(words, declared_source_at);
  }

  void place_member(Words& words) {
    Id& source_id = words[declared_source_at];
    const std::uint32_t number = values_[words[declared_source_at + 1]];
    const auto declares = [&](const auto& entry) {
      return has_word(entry.second.file_lines, number, strings_[words[name_at]]);
    };
    if (const auto given = sources_.find(source_id); given != sources_.end() && declares(*given)) return;
    const auto found = std::ranges::find_if(sources_, declares);
    if (found == sources_.end()) return;
    source_id = found->first;
    append_source(source_id);
    moved_members_[words[result_at]] = {source_id, number};
  }

  void place_with_members(Words& words) {
    const auto moved = words.size() > members_at ? moved_members_.find(words[members_at]) : moved_members_.end();
    if (moved == moved_members_.end()) return;
    const auto [source_id, member_line] = moved->second;
    std::uint32_t number = member_line;
    while (number != 0 && !has_word(sources_[source_id].file_lines, number, strings_[words[name_at]])) --number;
    words[declared_source_at] = source_id;
    words[declared_source_at + 1] = constant(number != 0 ? number : member_line);
  }

  void forget_later_value(Words& words) {
    if (defined_.contains(words[variable_at])) return;
    words[variable_at] = new_id();
    append(Words{first_word(Op::ExtInst, arguments_at), words[type_at], words[variable_at], set_, info_none});
  }

  void keep_within_text(Words& words, std::size_t source_at) {
    const Lines* lines = embedded_lines(words[source_at]);
    const std::uint32_t number = values_[words[source_at + 1]];
    if (lines == nullptr || number == 0) return;
    if (number > lines->size()) words[source_at + 1] = constant(0);
    if (number > lines->size() || values_[words[source_at + 2]] > (*lines)[number - 1].size() + 1) {
      words[source_at + 2] = constant(0);
    }
  }

  void forget_line_outside_text(Words& words) {
    const Lines* lines = embedded_lines(words[arguments_at]);
    const std::uint32_t first = values_[words[arguments_at + 1]];
    if (first != 0 && (lines == nullptr || values_[words[arguments_at + 2]] <= lines->size())) return;
    words = {first_word(Op::ExtInst, arguments_at), words[type_at], words[result_at], set_, no_line};
  }

  // Null where the module has no text for it.
  [[nodiscard]] const Lines* embedded_lines(Id source_id) const {
    const auto found = sources_.find(source_id);
    return found == sources_.end() || found->second.embedded_lines.empty() ? nullptr : &found->second.embedded_lines;
  }

  const Words& input_;
  Words output_;
  Id set_ = 0;
  Id uint_type_ = 0;
  Id unknown_type_ = 0;
  std::ptrdiff_t strings_end_ = 0;  // the same in the output, since nothing before it changes
  std::unordered_map<Id, std::string_view> strings_;
  std::unordered_map<Id, std::uint32_t> values_;
  std::map<Id, Source> sources_;
  Source* last_source_ = nullptr;
  std::unordered_set<Id> defined_;
  std::unordered_map<std::uint32_t, Id> made_constants_;
  std::unordered_map<Id, Place> moved_members_;
};

}  // namespace

Words repair_debug_info(const Words& spirv, std::span<const SourceFile* const> files) {
  return Repair(spirv, files).run();
}

}  // namespace hone::frontend
