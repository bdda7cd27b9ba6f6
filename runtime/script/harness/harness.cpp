#include "runtime/script/harness/harness.hpp"

#include <algorithm>
#include <deque>

#include "base/worker.hpp"
#include "runtime/script/harness/investigation.hpp"

namespace hone::script {
namespace {

using base::Message;
using base::Worker;

std::string to_field(const Leniency& leniency) {
  return {leniency.literal_tolerances ? 'y' : 'n', leniency.unlisted_images ? 'y' : 'n'};
}

Leniency to_leniency(const std::string& field) { return {field.at(0) == 'y', field.at(1) == 'y'}; }

Message to_message(const std::string& path, const Attempt& attempt) {
  return {path,
          attempt.native ? "native" : "",
          attempt.writes_images ? "images" : "",
          attempt.pass_budget ? std::to_string(*attempt.pass_budget) : "",
          to_field(attempt.leniency),
          attempt.validates ? "validate" : ""};
}

Attempt to_attempt(const Message& message) {
  Attempt attempt{.native = !message.at(1).empty(),
                  .writes_images = !message.at(2).empty(),
                  .validates = !message.at(5).empty(),
                  .leniency = to_leniency(message.at(4))};
  if (!message[3].empty()) attempt.pass_budget = std::stoul(message[3]);
  return attempt;
}

constexpr std::string TestResult::* text_fields[] = {&TestResult::message,          &TestResult::guilty_pass,
                                                     &TestResult::guilty_shader,    &TestResult::actual_image,
                                                     &TestResult::difference_image, &TestResult::reproducer};

Message to_message(const Outcome& outcome) {
  Message message = {std::to_string(static_cast<int>(outcome.verdict)),
                     std::to_string(static_cast<int>(outcome.fault)),
                     std::to_string(outcome.line),
                     to_field(outcome.would_help),
                     outcome.ran_shaders ? "ran" : "",
                     outcome.is_validation_error ? "invalid" : "",
                     outcome.is_unjudged ? "unjudged" : "",
                     std::to_string(outcome.blocks),
                     std::to_string(outcome.blocks_run)};
  for (const auto field : text_fields) message.push_back(outcome.*field);
  return message;
}

Outcome to_outcome(const std::string& path, const Worker::Reply& reply) {
  Outcome outcome{{.path = path, .seconds = reply.seconds}};
  if (!reply.message.empty()) {
    auto next = reply.message.begin();
    outcome.verdict = static_cast<Verdict>(std::stoi(*next++));
    outcome.fault = static_cast<Fault>(std::stoi(*next++));
    outcome.line = std::stoul(*next++);
    outcome.would_help = to_leniency(*next++);
    outcome.ran_shaders = !next++->empty();
    outcome.is_validation_error = !next++->empty();
    outcome.is_unjudged = !next++->empty();
    outcome.blocks = std::stoul(*next++);
    outcome.blocks_run = std::stoul(*next++);
    for (const auto field : text_fields) outcome.*field = *next++;
  }
  outcome.message = reply.accident + outcome.message;
  outcome.timed_out = reply.timed_out;
  return outcome;
}

// An empty request asks for the device's description, and gets that or an empty field and the error.
Message serve(AttemptRunner& runner, const AttemptFunction& attempt, const Message& request,
              const std::function<void(const Message&)>& note) {
  if (!request.empty()) {
    return to_message(
        attempt(request[0], to_attempt(request), [&](const Outcome& so_far) { note(to_message(so_far)); }));
  }
  try {
    const runtime::DeviceInfo& info = runner.plain_device().info();
    return {info.name + ", " + info.driver + " (" + info.kind + ")", info.driver, info.driver_version,
            info.vulkan_version, info.pci_id};
  } catch (const runtime::DeviceError& error) {
    return {"", error.what()};
  }
}

DeviceDescription open_device(Worker& worker) {
  constexpr std::chrono::seconds patience{120};
  const Worker::Reply reply = worker.ask({}, patience);
  if (!reply.accident.empty()) throw runtime::DeviceError("opening the device " + reply.accident);
  if (reply.message.at(0).empty()) throw runtime::DeviceError(reply.message.at(1));
  const Message& fields = reply.message;
  return {fields[0], fields.at(1), fields.at(2), fields.at(3), fields.at(4)};
}

// A worker, and the script that it is busy with.
struct Lane {
  Lane(const Worker::Handler& handler, const Settings& settings)
      : worker(handler, settings.times_each_step), investigation(settings) {}

  Worker worker;
  Investigation investigation;
  std::size_t script = 0;
};

}  // namespace

Report run_tests(std::span<const std::string> paths, const Settings& settings,
                 const std::function<void(const TestResult&)>& on_result,
                 const std::function<void(const DeviceDescription&)>& on_start) {
  return run_attempts(paths, settings, {}, on_result, on_start);
}

Report run_attempts(std::span<const std::string> paths, const Settings& settings, const AttemptFunction& attempt,
                    const std::function<void(const TestResult&)>& on_result,
                    const std::function<void(const DeviceDescription&)>& on_start) {
  AttemptRunner runner(settings);  // each worker uses its own copy, and this process none
  const Worker::Handler handler = [&](const Message& request, const auto& note) {
    return serve(runner, attempt ? attempt : std::bind_front(&AttemptRunner::run, &runner), request, note);
  };
  std::deque<Lane> lanes;
  std::vector<Worker*> workers;
  do {
    workers.push_back(&lanes.emplace_back(handler, settings).worker);
  } while (workers.size() < std::min<std::size_t>(settings.workers, paths.size()));

  Report report{open_device(*workers[0]), std::vector<TestResult>(paths.size())};
  if (on_start) on_start(report.device);
  for (std::size_t started = 0, finished = 0; finished < paths.size(); Worker::wait_for_any(workers)) {
    for (Lane& lane : lanes) {
      if (const std::optional<Worker::Reply> reply = lane.worker.take_reply()) {
        const Outcome outcome = to_outcome(paths[lane.script], *reply);
        // A wrong shader may have lost the device or, in software, written over the driver's memory.
        if (outcome.verdict == Verdict::failed && (outcome.ran_shaders || outcome.fault == Fault::unknown))
          lane.worker.stop();
        if (const std::optional<Attempt> next = lane.investigation.next(outcome)) {
          lane.worker.send(to_message(outcome.path, *next), settings.timeout);
        } else {
          report.results[lane.script] = lane.investigation.result();
          if (on_result) on_result(report.results[lane.script]);
          ++finished;
        }
      }
      if (!lane.worker.is_busy() && started < paths.size()) {
        lane.script = started++;
        lane.investigation = Investigation(settings);
        lane.worker.send(to_message(paths[lane.script], lane.investigation.test()), settings.timeout);
      }
    }
  }
  return report;
}

}  // namespace hone::script
