#include "tools/common/job.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <unordered_map>

#include "frontend/source/binary.hpp"
#include "frontend/source/diagnostics.hpp"
#include "tools/common/arguments.hpp"
#include "tools/common/files.hpp"
#include "tools/common/formats.hpp"
#include "tools/common/reflection.hpp"
#include "tools/common/terminal.hpp"

namespace hone::tools {
namespace {

namespace fs = std::filesystem;

// What a finished job has left to print.
struct Outcome {
  source::Diagnostics diagnostics;
  std::string standard_output;
  std::string printed_ir;
  std::vector<PassRecord> passes;
};

std::string display_name(const Job& job) { return job.input == "-" ? "<stdin>" : job.input; }

// A module that was passed through may be in the other byte order.
source::Words in_host_order(const source::Words& spirv) { return source::words_from_bytes(source::as_bytes(spirv)); }

std::string format_module(const Job& job, const source::Words& spirv) {
  if (job.format == OutputFormat::binary) return std::string(source::as_bytes(spirv));
  const source::Words words = in_host_order(spirv);
  if (job.format == OutputFormat::numbers) return format_words(words) + "\n";
  if (job.format == OutputFormat::c_initializer) return "{" + format_words(words) + "}\n";
  if (job.format == OutputFormat::c_array) return format_c_array(job.array_name, words);
  std::optional<std::string> text = disassemble(words);
  if (!text) throw std::runtime_error("the module cannot be written as assembly: SPIRV-Tools cannot parse it");
  return std::move(*text);
}

std::string make_rule(const Job& job, std::vector<std::string> included_files) {
  if (job.input != "-") included_files.insert(included_files.begin(), job.input);
  return format_make_rule(job.depfile_target.empty() ? escape_for_make(job.output) : job.depfile_target,
                          included_files);
}

void execute(const Job& job, Outcome& outcome) {
  const auto emit = [&](const std::string& path, std::string_view bytes) {
    if (path == "-") {
      outcome.standard_output += bytes;
    } else {
      write_output(path, bytes);
    }
  };
  std::string bytes = read_input(job.input);
  if (job.rewrite_input) bytes = job.rewrite_input(bytes);
  std::string product;
  std::vector<std::string> included_files;
  if (job.format == OutputFormat::preprocessed || job.format == OutputFormat::dependencies) {
    PreprocessResult result = preprocess(bytes, display_name(job), job.options);
    outcome.diagnostics = std::move(result.diagnostics);
    if (!result.text) return;
    included_files = std::move(result.included_files);
    product = job.format == OutputFormat::preprocessed ? std::move(*result.text) : make_rule(job, included_files);
  } else {
    CompileResult result = compile(bytes, display_name(job), job.options);
    outcome = {std::move(result.diagnostics), {}, std::move(result.printed_ir), std::move(result.passes)};
    if (!result.ok()) return;
    included_files = std::move(result.included_files);
    product = format_module(job, result.spirv);
    if (!job.reflection_file.empty()) emit(job.reflection_file, reflect(in_host_order(result.spirv)));
  }
  // The main output comes last, so that a build tool never finds it newer than its companions.
  if (!job.depfile.empty()) emit(job.depfile, make_rule(job, included_files));
  emit(job.output, product);
}

Outcome run_job(const Job& job) {
  Outcome outcome;
  try {
    execute(job, outcome);
  } catch (const std::bad_alloc&) {
    source::add_error(outcome.diagnostics, display_name(job), "out of memory");
  } catch (const std::exception& error) {
    source::add_error(outcome.diagnostics, display_name(job), error.what());
  }
  return outcome;
}

// Gives one name to the different spellings of a path. Each folder is resolved once, as many paths share few.
class PathResolver {
 public:
  std::string resolve(const fs::path& path) {
    std::error_code error;
    if (fs::is_symlink(path, error)) return fs::weakly_canonical(path, error).string();
    const auto [folder, is_new] = folders_.try_emplace(path.parent_path().string());
    if (is_new) folder->second = fs::weakly_canonical(fs::absolute(path, error).parent_path(), error);
    return (folder->second / path.filename()).string();
  }

 private:
  std::unordered_map<std::string, fs::path> folders_;
};

void refuse_collisions(std::span<const Job> jobs) {
  if (std::ranges::count(jobs, "-", &Job::input) > 1) throw UsageError("standard input can be read only once");
  PathResolver paths;
  std::unordered_map<std::string, const Job*> writers;
  for (const Job& job : jobs) {
    for (const std::string* path : {&job.output, &job.depfile, &job.reflection_file}) {
      if (path->empty() || *path == "-" || *path == "/dev/null") continue;
      const auto [writer, is_new] = writers.try_emplace(paths.resolve(*path), &job);
      if (is_new) continue;
      if (writer->second == &job) throw UsageError("two outputs of '" + job.input + "' would both be '" + *path + "'");
      throw UsageError("'" + writer->second->input + "' and '" + job.input + "' would both write '" + *path + "'");
    }
  }
  for (const Job& job : jobs) {
    const auto writer = job.input == "-" ? writers.end() : writers.find(paths.resolve(job.input));
    if (writer == writers.end()) continue;
    // A binary may be optimized in place; anything else would lose a source, or race with its reader.
    const bool is_in_place =
        writer->second == &job && job.format == OutputFormat::binary && paths.resolve(job.output) == writer->first;
    std::error_code error;
    if (is_in_place && (!fs::is_regular_file(job.input, error) || source::is_binary(read_input(job.input)))) continue;
    throw UsageError("the input '" + job.input + "' would be overwritten");
  }
}

// Prints outcomes in the order of their jobs, whatever the order in which they finish.
class Reporter {
 public:
  Reporter(std::span<const Job> jobs, MessageStyle style)
      : jobs_(jobs), style_(style), waiting_(jobs.size()), progress_(jobs.size()) {}

  void add(std::size_t index, Outcome outcome) {
    const std::lock_guard lock(mutex_);
    waiting_[index] = std::move(outcome);
    for (; next_ < waiting_.size() && waiting_[next_]; ++next_) {
      print(jobs_[next_], *waiting_[next_]);
      waiting_[next_].reset();
    }
    progress_.advance(jobs_[index].output);
  }

  int finish() {
    progress_.clear();
    if (!pass_times_.empty()) print_pass_times();
    if (style_.like_glslc) print_counts();
    return errors_ == 0 ? 0 : exit_failure;
  }

 private:
  struct PassTime {
    double seconds = 0;
    unsigned runs = 0;
    unsigned useful_runs = 0;
  };

  void print(const Job& job, Outcome& outcome) {
    if (!outcome.standard_output.empty()) {
      progress_.clear();
      try {
        write_output("-", outcome.standard_output);
      } catch (const std::system_error& error) {
        source::add_error(outcome.diagnostics, display_name(job), error.what());
      }
    }
    std::string text = std::move(outcome.printed_ir);
    for (const Diagnostic& diagnostic : outcome.diagnostics) {
      text += format_diagnostic(diagnostic, style_);
      errors_ += diagnostic.severity == Severity::error;
      warnings_ += diagnostic.severity == Severity::warning;
    }
    if (!text.empty()) {
      progress_.clear();
      print_error(text);
    }
    for (const PassRecord& record : outcome.passes) {
      PassTime& time = pass_times_[record.name];
      time = {time.seconds + record.seconds, time.runs + 1, time.useful_runs + record.made_progress};
    }
  }

  void print_pass_times() const {
    std::vector<std::pair<std::string, PassTime>> rows(pass_times_.begin(), pass_times_.end());
    std::ranges::sort(rows, [](const auto& a, const auto& b) { return a.second.seconds > b.second.seconds; });
    double total = 0;
    std::fprintf(stderr, "%-28s %10s %8s %9s\n", "pass", "ms", "runs", "progress");
    for (const auto& [name, time] : rows) {
      std::fprintf(stderr, "%-28s %10.3f %8u %9u\n", name.c_str(), time.seconds * 1e3, time.runs, time.useful_runs);
      total += time.seconds;
    }
    std::fprintf(stderr, "%-28s %10.3f\n", "total", total * 1e3);
  }

  void print_counts() const {
    const auto count = [](unsigned number, const char* noun) {
      return number == 0 ? "" : std::to_string(number) + noun + (number == 1 ? "" : "s");
    };
    if (warnings_ + errors_ == 0) return;
    print_error(count(warnings_, " warning") + (warnings_ != 0 && errors_ != 0 ? " and " : "") +
                count(errors_, " error") + " generated.\n");
  }

  std::span<const Job> jobs_;
  MessageStyle style_;
  std::mutex mutex_;
  std::vector<std::optional<Outcome>> waiting_;
  std::size_t next_ = 0;
  ProgressLine progress_;
  std::map<std::string, PassTime> pass_times_;
  unsigned errors_ = 0;
  unsigned warnings_ = 0;
};

std::size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : std::thread::hardware_concurrency();
}

}  // namespace

int run_jobs(std::span<const Job> jobs, std::uint32_t threads, MessageStyle style) {
  refuse_collisions(jobs);
  style.colour = errors_use_colour();
  Reporter reporter(jobs, style);
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t index = next++; index < jobs.size(); index = next++) reporter.add(index, run_job(jobs[index]));
  };
  {
    std::vector<std::jthread> helpers;
    const std::size_t wanted = std::min(jobs.size(), threads != 0 ? threads : usable_cores());
    try {
      while (helpers.size() + 1 < wanted) helpers.emplace_back(work);
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the threads that did start do all the work
    }
    work();
  }
  return reporter.finish();
}

}  // namespace hone::tools
