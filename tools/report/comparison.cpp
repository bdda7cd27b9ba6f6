#include "tools/report/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <optional>

#include "base/files.hpp"
#include "base/text.hpp"
#include "runtime/layer/dump_format.hpp"
#include "spirv/binary.hpp"
#include "tools/cli/arguments.hpp"

namespace hone::tools {
namespace {

namespace fs = std::filesystem;

std::optional<Statistics> measure_file(const std::string& path, Comparison& comparison) {
  try {
    return spirv::measure_module(spirv::words_from_bytes(base::read_input(path)));
  } catch (const std::exception& error) {
    comparison.errors.push_back(path + ": " + error.what());
    return std::nullopt;
  }
}

void add_pair(std::string name, const fs::path& before_path, const fs::path& after_path, Comparison& comparison) {
  const auto before = measure_file(before_path.string(), comparison);
  const auto after = measure_file(after_path.string(), comparison);
  if (before && after)
    comparison.shaders.push_back({std::move(name), *before, *after, before_path.string(), after_path.string()});
}

std::vector<std::string> list_modules(const std::string& folder) {
  std::vector<std::string> names = base::list_files(folder);
  std::erase_if(names, [](const std::string& name) { return base::file_extension(name) != "spv"; });
  if (names.empty()) throw std::runtime_error("no .spv files in '" + folder + "'");
  return names;
}

void add_folders(const fs::path& before, const fs::path& after, Comparison& comparison) {
  const std::vector<std::string> before_names = list_modules(before.string());
  const std::vector<std::string> after_names = list_modules(after.string());
  std::ranges::set_difference(after_names, before_names, std::back_inserter(comparison.only_after));
  for (const std::string& name : before_names) {
    if (std::ranges::binary_search(after_names, name)) {
      add_pair(name, before / name, after / name, comparison);
    } else {
      comparison.only_before.push_back(name);
    }
  }
}

// "68b4ed9716ccdd00 (fragment main)", by hash.
std::map<std::string, std::string> read_dump_labels(const fs::path& folder) {
  std::map<std::string, std::string> labels;
  for (const std::string& line :
       base::split(base::read_if_regular(folder / layer::dump_index_name).value_or(""), '\n')) {
    const std::vector<std::string> fields = base::split(line, '\t');
    if (fields.size() >= 3) labels[fields[0]] = fields[0] + " (" + fields[1] + " " + fields[2] + ")";
  }
  return labels;
}

std::vector<std::string> hashes_with(const std::vector<std::string>& files, std::string_view suffix) {
  std::vector<std::string> hashes;
  for (const std::string& file : files) {
    if (file.ends_with(suffix)) hashes.push_back(file.substr(0, file.size() - suffix.size()));
  }
  std::ranges::sort(hashes);
  return hashes;
}

Summary summarize(const std::vector<ShaderPair>& shaders, const Metric& metric, std::size_t worst_kept) {
  const auto ratio = [&](const ShaderPair& shader) {
    return static_cast<double>(shader.after.*metric.member) / static_cast<double>(shader.before.*metric.member);
  };
  Summary summary{metric};
  double logarithms = 0;
  double ratios = 0;
  for (const ShaderPair& shader : shaders) {
    if (metric.needs_equal_loops && shader.before.loops != shader.after.loops) continue;
    const std::uint64_t before = shader.before.*metric.member;
    const std::uint64_t after = shader.after.*metric.member;
    ++summary.compared;
    summary.before += before;
    summary.after += after;
    if (before != 0 && after != 0) {
      logarithms += std::log(ratio(shader));
      ++ratios;
    }
    if (before == after) continue;
    summary.affected_before += before;
    summary.affected_after += after;
    ++(after < before ? summary.helped : summary.hurt);
    if (after > before) summary.worst.push_back(shader);
  }
  if (ratios != 0) summary.mean_ratio = std::exp(logarithms / ratios);
  std::ranges::stable_sort(summary.worst, std::greater(), ratio);
  summary.worst.resize(std::min(summary.worst.size(), worst_kept));
  return summary;
}

}  // namespace

Comparison compare(const std::string& before, const std::string& after, std::size_t worst_kept) {
  for (const std::string& path : {before, after}) {
    if (!fs::exists(path)) throw std::runtime_error("no such file or folder: '" + path + "'");
  }
  if (fs::is_directory(before) != fs::is_directory(after)) throw UsageError("give two files, or two folders");
  Comparison comparison{before, after};
  if (fs::is_directory(before)) {
    add_folders(before, after, comparison);
  } else {
    add_pair(fs::path(after).filename().string(), before, after, comparison);
  }
  for (const Metric& metric : metrics)
    comparison.summaries.push_back(summarize(comparison.shaders, metric, worst_kept));
  return comparison;
}

Comparison compare_dumps(const std::string& folder, std::size_t worst_kept) {
  const std::vector<std::string> files = base::list_files(folder);
  const std::vector<std::string> inputs = hashes_with(files, layer::input_suffix);
  const std::vector<std::string> outputs = hashes_with(files, layer::output_suffix);
  if (inputs.empty()) {
    throw UsageError("'" + folder + "' has no HASH.in.spv from `hone exec --dump-dir`; give BEFORE and AFTER");
  }
  const auto path_of = [&](const std::string& hash, std::string_view suffix) {
    return (fs::path(folder) / hash).concat(suffix).string();
  };
  const std::map<std::string, std::string> labels = read_dump_labels(folder);
  Comparison comparison{path_of("*", layer::input_suffix), path_of("*", layer::output_suffix)};
  std::ranges::set_difference(outputs, inputs, std::back_inserter(comparison.only_after));
  for (const std::string& hash : inputs) {
    const std::string& name = labels.contains(hash) ? labels.at(hash) : hash;
    if (std::ranges::binary_search(outputs, hash)) {
      add_pair(name, path_of(hash, layer::input_suffix), path_of(hash, layer::output_suffix), comparison);
    } else {
      comparison.only_before.push_back(name);
    }
  }
  for (const Metric& metric : metrics)
    comparison.summaries.push_back(summarize(comparison.shaders, metric, worst_kept));
  return comparison;
}

}  // namespace hone::tools
