#include "tools/driver/job.hpp"

#include <algorithm>
#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "api/compilation.hpp"
#include "api/reflection_json.hpp"
#include "base/diagnostics.hpp"
#include "base/exhaustion.hpp"
#include "base/files.hpp"
#include "base/machine.hpp"
#include "spirv/binary.hpp"
#include "tools/cli/arguments.hpp"
#include "tools/cli/like_shaderc.hpp"
#include "tools/cli/pass_times.hpp"
#include "tools/cli/profile.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/driver/collisions.hpp"
#include "tools/driver/formats.hpp"
#include "tools/resident/client.hpp"

namespace hone::tools {
namespace {

// What a finished job has left to print.
struct Outcome {
  base::Diagnostics diagnostics;
  std::string standard_output;
  std::string printed_ir;
  std::vector<PassRecord> passes;
};

std::string display_name(const Job& job) { return job.input == "-" ? "<stdin>" : job.input; }

// A module that was passed through may be in the other byte order.
spirv::Words in_host_order(const spirv::Words& spirv) { return spirv::words_from_bytes(spirv::as_bytes(spirv)); }

std::string format_module(const Job& job, const spirv::Words& spirv) {
  if (job.format == OutputFormat::binary) return std::string(spirv::as_bytes(spirv));
  const spirv::Words words = in_host_order(spirv);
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

// The contents of a job's outputs.
struct Products {
  std::string main;
  std::string reflection;
  std::vector<std::string> included_files;
};

frontend::GlslFront preferring(const std::string& limits, const frontend::GlslFront& glslang) {
  return [&](const frontend::GlslRequest& request, frontend::Sources& sources) {
    frontend::GlslRequest preferred = request;
    preferred.glsl.limits.insert(0, limits);
    frontend::GlslOutput first = glslang(preferred, sources);
    const auto blames_a_line = [](const Diagnostic& it) {
      return it.severity == Severity::error && it.location.line != 0;
    };
    if (std::ranges::none_of(first.diagnostics, blames_a_line)) return first;
    frontend::GlslOutput second = glslang(request, sources);
    return base::has_errors(second.diagnostics) ? first : second;
  };
}

std::optional<Products> produce(const Job& job, const api::Host& given_host, Outcome& outcome) {
  api::Host host = given_host;
  if (!job.preferred_limits.empty()) host.glslang = preferring(job.preferred_limits, given_host.glslang);
  std::string bytes = base::read_input(job.input);
  if (job.rewrite_input) bytes = job.rewrite_input(bytes);
  if (job.format == OutputFormat::preprocessed || job.format == OutputFormat::dependencies) {
    PreprocessResult result = api::preprocess(bytes, display_name(job), job.options, host);
    outcome.diagnostics = std::move(result.diagnostics);
    if (!result.text) return std::nullopt;
    if (job.format == OutputFormat::dependencies) result.text = make_rule(job, result.included_files);
    return Products{std::move(*result.text), {}, std::move(result.included_files)};
  }
  CompileResult result = api::compile(bytes, display_name(job), job.options, host);
  if (job.max_id_bound) enforce_id_bound(result, *job.max_id_bound, display_name(job));
  outcome = {std::move(result.diagnostics), {}, std::move(result.printed_ir), std::move(result.passes)};
  if (!result.ok()) return std::nullopt;
  for (Diagnostic& warning : check_against_profile(in_host_order(result.spirv), job.options, display_name(job)))
    outcome.diagnostics.push_back(std::move(warning));
  return Products{format_module(job, result.spirv),
                  job.reflection_file.empty() ? "" : api::reflection_json(in_host_order(result.spirv)),
                  std::move(result.included_files)};
}

void write_products(const Job& job, const Products& products, Outcome& outcome) {
  const std::string rule = job.depfile.empty() ? "" : make_rule(job, products.included_files);
  std::vector<base::Output> files;
  std::string standard_output;
  // The main output comes last, so that a build tool never finds it newer than its companions.
  for (const base::Output& output : {base::Output{job.reflection_file, products.reflection},
                                     base::Output{job.depfile, rule}, base::Output{job.output, products.main}}) {
    if (output.path == "-") {
      standard_output += output.bytes;
    } else if (!output.path.empty()) {
      refuse_overwriting(products.included_files, output.path);
      files.push_back(output);
    }
  }
  for (const std::string& path : base::write_outputs(files)) outcome.diagnostics.push_back(read_only_note(path));
  outcome.standard_output = std::move(standard_output);
}

Outcome run_job(const Job& job, const api::Host& host) {
  Outcome outcome;
  try {
    if (const auto products = produce(job, host, outcome)) write_products(job, *products, outcome);
  } catch (const std::bad_alloc&) {
    base::add_error(outcome.diagnostics, display_name(job), "out of memory");
  } catch (const std::exception& error) {
    base::add_error(outcome.diagnostics, display_name(job), error.what());
  }
  return outcome;
}

// glslc's closing line.
std::string format_counts(unsigned warnings, unsigned errors) {
  const auto count = [](unsigned number, const char* noun) {
    return number == 0 ? "" : std::to_string(number) + noun + (number == 1 ? "" : "s");
  };
  if (warnings + errors == 0) return {};
  return count(warnings, " warning") + (warnings != 0 && errors != 0 ? " and " : "") + count(errors, " error") +
         " generated.\n";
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
    pass_times_.print();
    if (style_.like_glslc) print_error(format_counts(warnings_, errors_));
    return errors_ == 0 ? 0 : exit_failure;
  }

 private:
  void print(const Job& job, Outcome& outcome) {
    if (!outcome.standard_output.empty()) {
      progress_.clear();
      try {
        base::write_output("-", outcome.standard_output);
      } catch (const std::system_error& error) {
        base::add_error(outcome.diagnostics, display_name(job), error.what());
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
    pass_times_.add(outcome.passes);
  }

  std::span<const Job> jobs_;
  MessageStyle style_;
  std::mutex mutex_;
  std::vector<std::optional<Outcome>> waiting_;
  std::size_t next_ = 0;
  ProgressLine progress_;
  PassTimes pass_times_;
  unsigned errors_ = 0;
  unsigned warnings_ = 0;
};

}  // namespace

int run_jobs(std::span<const Job> jobs, std::uint32_t threads, MessageStyle style) {
  refuse_collisions(jobs);
  base::keep_freed_memory();
  style.colour = errors_use_colour();
  const std::size_t threads_with_room = base::enlarge_stacks();
  const std::size_t max_threads = std::min(threads != 0 ? threads : base::usable_cores(), threads_with_room);
  resident::Client glslang([&](const std::string& file, const std::string& message) {
    return format_diagnostic({Severity::error, message, {file}}, style) + (style.like_glslc ? format_counts(0, 1) : "");
  });
  const api::Host host{.glslang = std::bind_front(&resident::Client::run, &glslang),
                       .has_idle_core = jobs.size() < max_threads};
  Reporter reporter(jobs, style);
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t index = next++; index < jobs.size(); index = next++)
      reporter.add(index, run_job(jobs[index], host));
  };
  {
    std::vector<std::jthread> helpers;
    const std::size_t wanted = std::min(jobs.size(), max_threads);
    try {
      while (helpers.size() + 1 < wanted) helpers.emplace_back(work);
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the threads that did start do all the work
    }
    work();
  }
  return reporter.finish();
}

}  // namespace hone::tools
