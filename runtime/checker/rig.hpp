// A scene on a device, with a pipeline for each of the three versions of its shader. They share all resources.
#pragma once

#include <optional>
#include <vector>

#include "runtime/checker/data.hpp"
#include "runtime/script/execute/execute.hpp"

namespace hone::checker {

// What a run left in each resource; nothing for one that the shader cannot write.
using Outputs = std::vector<Bytes>;

// The choices that a watched run makes. With all at 0 it is the run to which the others are compared.
struct Variation {
  std::uint32_t order = 0;
  std::array<std::uint32_t, 3> junk{};  // for each kind of Undefined
  std::uint32_t noise = 0;
};

struct WatchedRun {
  Outputs outputs;
  std::uint32_t troubles = 0;  // see WatchBlock
  std::uint32_t iterations = 0;
  std::vector<std::uint32_t> reached;  // see CoverageCounts
};

// A run throws runtime::DeviceError where the driver fails.
class Rig {
 public:
  enum Version { original, candidate, watched };

  // Throws script::Unsupported where the device lacks something, and Unjudged.
  Rig(const Scene& scene, std::array<script::Module, 3> versions, std::uint32_t bit_count,
      std::span<const runtime::SpecializationValue> constants, runtime::Device& device);

  Outputs run(Version version, const Data& data);
  WatchedRun watch(const Data& data, const Variation& variation);

  [[nodiscard]] const script::Buffer& buffer(std::size_t resource) const { return script_.buffers[resource]; }

  // Why the candidate cannot take the original's place, if it asks for something that the original does not.
  std::optional<std::string> misfit;
  std::uint32_t fuel = 0;

 private:
  void upload(const Data& data);
  void execute(std::span<const script::Command> commands);

  const Scene& scene_;
  script::Script script_;
  std::vector<script::Module> modules_;
  std::optional<script::Execution> execution_;
  std::vector<std::shared_ptr<const Bytes>> uploaded_;
};

}  // namespace hone::checker
