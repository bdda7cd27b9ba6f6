#include "tools/resident/client.hpp"

#include <charconv>

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/meeting_point.hpp"
#include "base/paths.hpp"
#include "base/private_files.hpp"
#include "base/service.hpp"
#include "base/text.hpp"
#include "tools/resident/conversation.hpp"
#include "tools/resident/plugin.hpp"
#include "tools/resident/tables.hpp"

namespace hone::resident {
namespace {

using frontend::GlslOutput;

constexpr unsigned default_idle_seconds = 10;
// Room for a helper that another command is starting on a busy machine.
constexpr std::chrono::seconds max_wait_for_start{3};
// A resident helper that is silent for longer may be suspended.
constexpr std::chrono::seconds max_wait_for_work{20};

// From HONE_RESIDENT. 0 for no resident helper.
unsigned idle_seconds() {
  const std::string text = base::lower_case(base::variable("HONE_RESIDENT"));
  if (text == "off" || text == "0") return 0;
  unsigned seconds = default_idle_seconds;
  if (text.ends_with('s')) std::from_chars(text.data(), text.data() + text.size(), seconds);
  return seconds;
}

const std::optional<std::string>& helper_program() {
  static const std::optional<std::string> path =
      base::find_private_file(base::is_windows ? "hone-resident.exe" : "hone-resident");
  return path;
}

// For these glslang prints, or asks for the current folder, and a helper has neither of ours.
bool needs_this_process(const frontend::GlslRequest& request) {
  using frontend::Switch;
  return request.program &&
         (request.program->has(Switch::dump_reflection) || request.program->has(Switch::absolute_paths));
}

// Commands share a helper only if each would have started the same one.
std::string socket_name(const std::string& tables, unsigned idle) {
  static const std::string build = base::identity_of_this_program() + "\n" + base::file_identity(*helper_program());
  const std::size_t hash =
      std::hash<std::string>()(build + "\n" + std::to_string(idle) + "\n" + base::service_conditions());
  return "glsl" + tables + "-" + std::to_string(hash);
}

}  // namespace

struct Client::Task {
  const frontend::GlslRequest& request;
  frontend::Sources& sources;
  Budget budget;
};

class Client::OwnHelper {
 public:
  // Throws base::ChannelError.
  OwnHelper() {
    auto [ours, theirs] = base::Channel::make_pair();
    process_ = base::start_service({&*helper_program(), 1}, theirs.handle());
    if (!process_) throw base::ChannelError("cannot start a helper");
    channel_ = std::move(ours);
  }
  OwnHelper(const OwnHelper&) = delete;
  OwnHelper& operator=(const OwnHelper&) = delete;
  ~OwnHelper() { end(); }

  // Nothing if the helper could not start or was killed.
  std::optional<GlslOutput> run(const Task& task) {
    if (!channel_) return std::nullopt;
    bool has_started = false;
    try {
      return ask(*channel_, task.budget, task.request, task.sources, [&] { has_started = true; });
    } catch (const base::ChannelError&) {
      if (!end() || !has_started) return std::nullopt;
      return frontend::failure(task.sources, "glslang crashed on this shader");
    }
  }

 private:
  // Returns whether it had crashed.
  bool end() {
    channel_.reset();
    return process_ && base::ended_in_crash(*std::exchange(process_, std::nullopt));
  }

  std::optional<base::Channel> channel_;
  std::optional<base::ProcessId> process_;
};

Client::Client(FormatFatal format_fatal) : format_fatal_(std::move(format_fatal)) {}
Client::~Client() = default;

GlslOutput Client::run(const frontend::GlslRequest& request, frontend::Sources& sources) {
  const Task task{request, sources, Budget::from_environment()};
  if (helper_program() && !needs_this_process(request)) {
    if (auto output = ask_resident(task)) return std::move(*output);
    if (auto output = ask_own_helper(task)) return std::move(*output);
  }
  return run_here(task);
}

std::optional<GlslOutput> Client::ask_resident(const Task& task) {
  const unsigned idle = idle_seconds();
  if (idle == 0 || has_given_up_on_resident_) return std::nullopt;
  const std::string tables = tables_needed(task.request, task.sources.main().text);
  bool has_started = false;
  try {
    std::chrono::seconds max_wait = max_wait_for_start;
    const auto start = [&](const base::Handle& socket, const std::string& path) {
      const std::string command[] = {*helper_program(), path, tables, std::to_string(idle)};
      if (!base::start_service(command, socket)) throw base::ChannelError("cannot start");
      max_wait = max_wait_for_work;
    };
    base::Channel helper = base::connect_or_start(socket_name(tables, idle), start);
    helper.set_timeout(max_wait);
    return ask(helper, task.budget, task.request, task.sources, [&] {
      has_started = true;
      helper.set_timeout(max_wait_for_work);
    });
  } catch (const base::ChannelError&) {
    // A batch should not wait for it again and again. After the start, the shader may be to blame.
    if (!has_started) has_given_up_on_resident_ = true;
    return std::nullopt;
  }
}

std::optional<GlslOutput> Client::ask_own_helper(const Task& task) {
  std::unique_ptr<OwnHelper> helper;
  if (const std::lock_guard lock(mutex_); !idle_helpers_.empty()) {
    helper = std::move(idle_helpers_.back());
    idle_helpers_.pop_back();
  }
  // One that has worked before may have ended with its last shader.
  std::optional<GlslOutput> output = helper ? helper->run(task) : std::nullopt;
  if (!output) {
    try {
      helper = std::make_unique<OwnHelper>();
    } catch (const base::ChannelError&) {
      return std::nullopt;
    }
    output = helper->run(task);
  }
  const std::lock_guard lock(mutex_);
  idle_helpers_.push_back(std::move(helper));
  return output;
}

GlslOutput Client::run_here(const Task& task) const {
  base::LastWords last_words = task.budget.errors();
  for (std::string* words : {&last_words.out_of_stack, &last_words.out_of_memory, &last_words.out_of_time}) {
    *words = format_fatal_(task.sources.main().name, *words);
  }
  return run_within(task.budget, std::move(last_words), plugin().run, task.request, task.sources);
}

const Plugin& plugin() {
  static const auto* loaded = static_cast<const Plugin*>(base::load_private_symbol("hone-glsl", "hone_glsl"));
  return *loaded;
}

}  // namespace hone::resident
