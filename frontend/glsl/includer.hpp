// Serves glslang's #include requests and remembers them, for messages and dependency files.
#pragma once

#include <cstddef>
#include <deque>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/glsl/shader.hpp"
#include "frontend/glsl/sources.hpp"

namespace hone::frontend {

inline constexpr std::size_t max_include_depth = 200;
// Files that each include the next twice stay shallow, yet never finish.
inline constexpr std::size_t max_inclusions = 100'000;
// glslang's only reaction to the pragma.
inline constexpr std::string_view pragma_once_warning = "'#pragma once' : not implemented";

enum class PragmaOnce { honoured, ignored };

class Includer : public glslang::TShader::Includer {
 public:
  Includer(Shader& shader, const SourceFile& main, Sources& sources, PragmaOnce pragma_once);

  IncludeResult* includeLocal(const char* name, const char* includer, std::size_t depth) override;
  IncludeResult* includeSystem(const char* name, const char* includer, std::size_t depth) override;
  void releaseInclude(IncludeResult* result) override;

  // Each once, in the order of first use.
  [[nodiscard]] const std::vector<std::string>& included_files() const { return included_files_; }

  // Those, after the main file.
  [[nodiscard]] const std::vector<const SourceFile*>& files() const { return files_; }

  // The length of the longest known file name that starts `text` and is followed by a colon, or 0.
  [[nodiscard]] std::size_t file_name_length(std::string_view text) const;

  // Adds the source line and the include chain to a message found at `log_offset` in the shader's log.
  void add_context(Diagnostic& diagnostic, std::size_t log_offset) const;

 private:
  // One reading of a file. The first is the main file's.
  struct Inclusion {
    const SourceFile* file = nullptr;
    std::size_t parent = 0;
    std::string written_name;
    std::size_t log_offset = 0;  // the log's length when it began
  };

  IncludeResult* include(std::string_view name, bool quoted, std::size_t depth);
  IncludeResult* refuse(std::string reason);
  void note_pragma_once();
  [[nodiscard]] std::uint32_t directive_line(std::size_t inclusion) const;

  Shader& shader_;
  Sources& sources_;
  PragmaOnce pragma_once_;
  std::vector<const SourceFile*> files_;
  std::deque<Inclusion> inclusions_;
  std::size_t current_ = 0;
  std::size_t log_length_ = 0;
  std::size_t included_bytes_ = 0;
  std::set<std::string> included_once_;
  std::vector<std::string> included_files_;
  std::string refusal_;
  bool is_past_limit_ = false;
  bool is_retry_ = false;
};

}  // namespace hone::frontend
