#include "tools/driver/collisions.hpp"

#include <algorithm>
#include <filesystem>
#include <unordered_map>

#include "base/files.hpp"
#include "base/paths.hpp"
#include "spirv/binary.hpp"
#include "tools/cli/arguments.hpp"

namespace hone::tools {
namespace {

namespace fs = std::filesystem;

// The path as it is where that fails, as for a pipe behind /dev/stdin.
fs::path real_path(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, error), error);
  return error ? path : real;
}

// Gives one name to the different spellings of a path. Each folder is resolved once, as many paths share few.
class PathResolver {
 public:
  // Empty for the standard streams, and for devices such as /dev/null and terminals, which hold nothing to lose.
  std::string resolve(const std::string& spelling) {
    if (spelling.empty() || spelling == "-" || base::is_device(spelling)) return {};
    std::error_code error;
    if (fs::is_symlink(spelling, error)) return base::comparable_path(real_path(base::follow_links(spelling)));
    const fs::path path = spelling;
    const auto [folder, is_new] = folders_.try_emplace(path.parent_path().string());
    if (is_new) folder->second = real_path(path.parent_path());
    return base::comparable_path(folder->second / path.filename());
  }

 private:
  std::unordered_map<std::string, fs::path> folders_;
};

[[noreturn]] void refuse_loss_of(const std::string& input) {
  throw UsageError("the input '" + input + "' would be overwritten");
}

}  // namespace

void refuse_collisions(std::span<const Job> jobs) {
  if (std::ranges::count(jobs, "-", &Job::input) > 1) throw UsageError("standard input can be read only once");
  PathResolver paths;
  std::unordered_map<std::string, const Job*> writers;
  for (const Job& job : jobs) {
    for (const std::string* path : {&job.output, &job.depfile, &job.reflection_file}) {
      const std::string file = paths.resolve(*path);
      if (file.empty()) continue;
      const auto [writer, is_new] = writers.try_emplace(file, &job);
      if (is_new) continue;
      if (writer->second == &job) throw UsageError("two outputs of '" + job.input + "' would both be '" + *path + "'");
      throw UsageError("'" + writer->second->input + "' and '" + job.input + "' would both write '" + *path + "'");
    }
  }
  for (const Job& job : jobs) {
    const auto writer = writers.find(paths.resolve(job.input));
    if (writer == writers.end()) continue;
    // A binary may be optimized in place; anything else would lose a source, or race with its reader.
    const bool is_in_place =
        writer->second == &job && job.format == OutputFormat::binary && paths.resolve(job.output) == writer->first;
    std::error_code error;
    if (is_in_place && (!fs::is_regular_file(job.input, error) || spirv::is_binary(base::read_input(job.input))))
      continue;
    refuse_loss_of(job.input);
  }
}

void refuse_one_file_for_two(const std::string& output, const std::string& other) {
  PathResolver paths;
  const std::string file = paths.resolve(output);
  if (!file.empty() && file == paths.resolve(other)) throw UsageError("two outputs would both be '" + output + "'");
}

void refuse_overwriting(std::span<const std::string> inputs, const std::string& output) {
  std::error_code error;
  if (inputs.empty() || output == "-" || !fs::is_regular_file(output, error)) return;
  for (const std::string& input : inputs) {
    if (fs::equivalent(input, output, error)) refuse_loss_of(input);
  }
}

}  // namespace hone::tools
