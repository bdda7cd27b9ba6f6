#include "runtime/machine_code/measure.hpp"

#include <algorithm>
#include <deque>

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/json.hpp"
#include "base/worker.hpp"
#include "runtime/machine_code/compile.hpp"
#include "spirv/binary.hpp"

namespace hone::machine_code {
namespace {

using base::Message;
using base::Worker;

// A shader found in a cache would cost no time.
void disable_driver_caches() {
  base::set_variable("MESA_SHADER_CACHE_DISABLE", "true");
  base::set_variable("ANV_ENABLE_PIPELINE_CACHE", "false");
  base::set_variable("__GL_SHADER_DISK_CACHE", "0");
  const std::string radv_debug = base::variable("RADV_DEBUG");
  base::set_variable("RADV_DEBUG", radv_debug.empty() ? "nocache" : radv_debug + ",nocache");
}

// The workers' side. A request is a path and the position of an entry point, or nothing to ask for the device's name.
// An answer starts with an error, or with an empty field.
class Server {
 public:
  explicit Server(const Settings& settings) : settings_(settings) {}

  Message answer(const Message& request) {
    try {
      if (!compiler_) {
        disable_driver_caches();
        compiler_.emplace(settings_.device);
      }
      if (request.empty()) return {"", compiler_->device_name()};
      const spirv::Words spirv = spirv::words_from_bytes(base::read_file(request[0]));
      const Compiled compiled = compiler_->compile(spirv, std::stoul(request.at(1)), settings_.specializations);
      Message message = {"", compiled.is_last ? "last" : ""};
      // A field is short, and a message is not.
      constexpr std::size_t field_size = 4000;
      const std::string line = to_line(compiled.pipeline);
      for (std::size_t at = 0; at < line.size(); at += field_size) message.push_back(line.substr(at, field_size));
      return message;
    } catch (const std::exception& error) {
      return {error.what()};
    }
  }

 private:
  const Settings& settings_;
  std::optional<Compiler> compiler_;
};

// Returns whether the module is done.
bool record(const Worker::Reply& reply, Module& module) {
  const std::string failure = reply.accident.empty() ? reply.message.at(0) : "the driver " + reply.accident;
  if (!failure.empty()) {
    module = {.failure = failure};
    return true;
  }
  std::string line;
  for (const std::string& part : std::span(reply.message).subspan(2)) line += part;
  module.pipelines.push_back(pipeline_from_line(line));
  return !reply.message[1].empty();
}

}  // namespace

Measurements measure(std::span<const std::string> paths, const Settings& settings,
                     const std::function<void(std::size_t)>& on_done) {
  Server server(settings);  // each worker uses its own copy, and this process none
  std::deque<Worker> storage;
  std::vector<Worker*> workers;
  do {
    workers.push_back(
        &storage.emplace_back([&](const Message& request, const auto&) { return server.answer(request); }));
  } while (workers.size() < std::min<std::size_t>(settings.workers, paths.size()));

  constexpr std::chrono::seconds patience{120};
  const Worker::Reply opening = workers[0]->ask({}, patience);
  if (!opening.accident.empty()) throw std::runtime_error("opening the device " + opening.accident);
  if (!opening.message.at(0).empty()) throw std::runtime_error(opening.message[0]);

  Measurements result{opening.message.at(1), std::vector<Module>(paths.size())};
  std::vector<std::size_t> jobs(workers.size());
  const auto send = [&](std::size_t lane) {
    workers[lane]->send({paths[jobs[lane]], std::to_string(result.modules[jobs[lane]].pipelines.size())},
                        settings.timeout);
  };
  for (std::size_t started = 0, finished = 0; finished < paths.size(); Worker::wait_for_any(workers)) {
    for (std::size_t lane = 0; lane < workers.size(); ++lane) {
      if (const std::optional<Worker::Reply> reply = workers[lane]->take_reply()) {
        if (record(*reply, result.modules[jobs[lane]])) {
          ++finished;
          on_done(jobs[lane]);
        } else {
          send(lane);
        }
      }
      if (!workers[lane]->is_busy() && started < paths.size()) {
        jobs[lane] = started++;
        send(lane);
      }
    }
  }
  return result;
}

std::string to_line(const Pipeline& pipeline) {
  base::Json executables = base::Json::array();
  for (const Executable& executable : pipeline.executables) {
    executables.push_back(base::Json::array({executable.name, executable.subgroup_size, executable.statistics}));
  }
  return base::Json::array({pipeline.stage, pipeline.entry_point, pipeline.seconds, executables})
      .dump(-1, ' ', false, base::Json::error_handler_t::replace);
}

Pipeline pipeline_from_line(const std::string& line) {
  const base::Json json = base::Json::parse(line);
  Pipeline pipeline{json.at(0), json.at(1), json.at(2)};
  for (const base::Json& executable : json.at(3)) {
    pipeline.executables.push_back({executable.at(0), executable.at(1), executable.at(2)});
  }
  return pipeline;
}

}  // namespace hone::machine_code
