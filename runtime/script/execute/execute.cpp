#include "runtime/script/execute/execute.hpp"

#include <algorithm>

#include "runtime/script/execute/graphics.hpp"
#include "runtime/script/execute/ray_tracing.hpp"
#include "runtime/script/execute/requirements.hpp"

namespace hone::script {

class Execution::Executor {
 public:
  Executor(const Script& script, std::span<const Module> modules, runtime::Device& device, const Leniency& leniency,
           std::vector<double>* run_seconds)
      : device_(device),
        reading_(leniency.literal_tolerances ? ToleranceReading::literal : ToleranceReading::intended),
        session_(script, modules, device.context(), leniency),
        clear_values_(script.pipelines.size()) {
    session_.run_seconds = run_seconds;
  }

  std::optional<Failure> run(std::span<const Command> commands) {
    for (std::size_t i = 0; i < commands.size(); ++i) {
      if (const auto* repeat = std::get_if<Repeat>(&commands[i].action)) {
        for (std::uint32_t round = 0; round < repeat->count; ++round) {
          if (auto failure = run(commands.subspan(i + 1, repeat->length))) return failure;
        }
        i += repeat->length;
      } else if (std::optional<Failure> failure = attempt(commands[i])) {
        return failure;
      }
    }
    return std::nullopt;
  }

  Storage& storage() { return storage_; }

 private:
  std::optional<Failure> attempt(const Command& command) {
    try {
      std::visit([&](const auto& action) { perform(action); }, command.action);
    } catch (const std::invalid_argument& error) {
      throw ScriptError(command.line, error.what());
    } catch (const runtime::DeviceError& error) {
      mismatch_ = {error.what()};
    }
    const std::vector<std::string> objections = device_.take_validation_errors();
    if (!objections.empty()) return Failure{command.line, {"validation error " + objections.front()}, true};
    return mismatch_ ? std::optional(Failure{command.line, std::move(*mismatch_)}) : std::nullopt;
  }

  void perform(const Dispatch& dispatch) {
    for (std::size_t axis = 0; axis < dispatch.groups.size(); ++axis) {
      if (dispatch.groups[axis] <= session_.context.limits().maxComputeWorkGroupCount[axis]) continue;
      throw Unsupported(std::to_string(dispatch.groups[axis]) + " workgroups along one axis");
    }
    const runtime::Bindings& bindings = session_.prepare_bindings(dispatch.pipeline);
    VkPipeline& pipeline = compute_pipelines_[dispatch.pipeline];
    if (!pipeline) {
      pipeline = session_.objects.compute_pipeline(
          session_.create_stages(session_.script.pipelines[dispatch.pipeline]).front(), bindings.layout);
    }
    session_.submit_run([&](VkCommandBuffer commands) {
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
      bindings.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE);
      vkCmdDispatch(commands, dispatch.groups[0], dispatch.groups[1], dispatch.groups[2]);
    });
  }

  void perform(const Draw& draw) { renderer_.draw(draw); }
  void perform(const TraceRays& trace) { ray_tracer_.trace(trace); }
  void perform(const Repeat&) {}

  void perform(const SetClearValue& change) {
    SetClearValue& values = clear_values_[change.pipeline];
    if (change.color) values.color = change.color;
    if (change.depth) values.depth = change.depth;
    if (change.stencil) values.stencil = change.stencil;
  }

  void perform(const Clear& clear) {
    const GraphicsState& state = session_.script.pipelines[clear.pipeline].graphics;
    const SetClearValue& values = clear_values_[clear.pipeline];
    for (const Attachment& color : state.colors) storage_.clear(color, values);
    for (const Attachment& target : state.resolves) storage_.clear(target, values);
    if (state.depth_stencil) storage_.clear(*state.depth_stencil, values);
  }

  void perform(const Copy& copy) {
    check_same_shape(session_.script.buffers[copy.from], session_.script.buffers[copy.to]);
    std::ranges::copy(storage_.contents(copy.from).bytes, storage_.buffer(copy.to, Access::write).bytes.begin());
  }

  void perform(const Write& write) {
    const ValueRange& range = write.range;
    store_values(*range.layout, range.values, storage_.buffer(range.buffer, Access::write).bytes.subspan(range.offset));
  }

  void perform(const WriteAddress& write) {
    require(session_.context, "bufferDeviceAddress");
    const VkDeviceAddress address = storage_.buffer(write.target, Access::write).address + write.target_offset;
    const std::span bytes = storage_.buffer(write.buffer, Access::write).bytes;
    if (write.offset + sizeof address > bytes.size())
      throw std::invalid_argument("the address would end past its buffer");
    std::ranges::copy(runtime::bytes_of(address), bytes.begin() + write.offset);
  }

  void perform(const ExpectValues& expect) { mismatch_ = check_values(expect, storage_.contents(expect.range.buffer)); }
  void perform(const ExpectPixels& expect) {
    mismatch_ = check_pixels(expect, storage_.contents(expect.buffer), reading_);
  }
  void perform(const ExpectBuffers& expect) {
    mismatch_ = check_buffers(expect, storage_.contents(expect.actual), storage_.contents(expect.expected));
  }

  runtime::Device& device_;
  ToleranceReading reading_;
  Session session_;
  Storage& storage_ = session_.storage;
  Renderer renderer_{session_};
  RayTracer ray_tracer_{session_};
  std::map<Index, VkPipeline> compute_pipelines_;
  std::vector<SetClearValue> clear_values_;
  std::optional<Mismatch> mismatch_;
};

Execution::Execution(const Script& script, std::span<const Module> modules, runtime::Device& device,
                     const Leniency& leniency, std::vector<double>* run_seconds)
    : executor_(std::make_unique<Executor>(script, modules, device, leniency, run_seconds)) {
  // These are left from a script that ended early.
  std::ignore = device.take_validation_errors();
}

Execution::~Execution() = default;

std::optional<Failure> Execution::run(std::span<const Command> commands) { return executor_->run(commands); }

Storage& Execution::storage() { return executor_->storage(); }

std::optional<Failure> execute(const Script& script, std::span<const Module> modules, runtime::Device& device,
                               const Leniency& leniency, std::vector<double>* run_seconds) {
  return Execution(script, modules, device, leniency, run_seconds).run(script.commands);
}

}  // namespace hone::script
