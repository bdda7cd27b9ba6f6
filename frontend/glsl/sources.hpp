// The text of one shader and of the files that it includes.
#pragma once

#include <map>
#include <span>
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

// Reads each file once.
class FileCache {
 public:
  // Otherwise a file's name is its identity, which saves resolving its path.
  explicit FileCache(bool finds_identities) : finds_identities_(finds_identities) {}

  const SourceFile* add(const std::string& name, std::string_view bytes);
  // Null where there is no such file. Throws where there is one that cannot be read.
  const SourceFile* read(const std::string& path);

 private:
  bool finds_identities_;
  std::map<std::string, SourceFile> files_;
};

// Why `name` is in none of the folders, where a file there would match on Windows. Otherwise empty.
std::string explain_missing_include(std::string_view name, std::span<const std::string> folders);

// Finds includes as the options say: by their callback, or in the file system.
class IncludeSearch final : public Sources {
 public:
  IncludeSearch(std::string_view text, std::string_view name, const CompileOptions& options);

  [[nodiscard]] const SourceFile& main() const override { return *main_; }
  const SourceFile* find(const IncludeRequest& request) override;

 private:
  const SourceFile* ask_callback(const IncludeRequest& request);

  const CompileOptions& options_;
  FileCache files_;
  const SourceFile* main_;
};

}  // namespace hone::frontend
