// The text of one shader and of the files that it includes.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "hone/hone.hpp"

namespace hone::frontend {

struct SourceFile {
  std::string name;
  std::string identity;  // the same for every path to one file
  std::string text;      // decoded
};

// The files live as long as it does, and one name is always one file.
class Sources {
 public:
  virtual ~Sources() = default;

  [[nodiscard]] virtual const SourceFile& main() const = 0;
  // Null where there is no such file. Throws the reason where there is one that cannot be read.
  virtual const SourceFile* find(const IncludeRequest& request) = 0;
};

// Finds includes as the options say: by their callback, or in the file system.
class IncludeSearch final : public Sources {
 public:
  IncludeSearch(std::string_view text, std::string_view name, const CompileOptions& options);

  [[nodiscard]] const SourceFile& main() const override { return *main_; }
  const SourceFile* find(const IncludeRequest& request) override;

 private:
  const SourceFile* add(const std::string& name, std::string_view bytes);

  const CompileOptions& options_;
  std::map<std::string, SourceFile> files_;
  const SourceFile* main_;
};

}  // namespace hone::frontend
