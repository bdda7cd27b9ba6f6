// The watched copy of a shader. It computes what the shader does, but cannot hang or stray out of bounds, and it
// reports which blocks ran. Wherever Vulkan leaves a choice to the implementation, the host makes that choice, so the
// values that change with it are those on which two correct compilers may disagree.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "spirv/binary.hpp"
#include "spirv/scalars.hpp"

namespace hone::checker {

// Where a made-up value stands in for one that is not defined.
enum class Undefined : std::uint32_t {
  memory,      // variables that were never written, and OpUndef
  output,      // a stage's outputs that were never written
  arithmetic,  // results outside an operation's domain, infinities and NaNs
};

// The start of the buffer through which the host and the watched shader talk. The bits of coverage follow it.
struct WatchBlock {
  enum Trouble : std::uint32_t { out_of_bounds = 1, out_of_fuel = 2 };
  struct Junk {
    std::uint32_t integer = 0;
    float real = 0;
  };

  // From the shader.
  std::uint32_t troubles = 0;
  std::uint32_t iterations = 0;  // of all loops in all invocations

  // From the host.
  std::uint32_t fuel = 0;  // the iterations that one invocation may make
  std::array<std::uint32_t, 2> heap_address{};
  std::uint32_t heap_bytes = 0;  // how far past that an access through an address may start
  // Of n workgroups or invocations, number i does the work of (i * multiplier + offset) % n, or of its mirror image.
  std::uint32_t multiplier = 1;
  std::uint32_t offset = 0;
  std::uint32_t mirrors = 0;
  std::array<std::array<Junk, 3>, 3> junk{};  // for each kind of Undefined
  std::uint32_t is_noisy = 0;
  std::array<std::array<float, 4>, 13> noise{};  // from -1 to 1, as shares of the rounding error that is simulated
};

struct WatchSettings {
  std::uint32_t binding = 0;            // in set 0, for the WatchBlock
  std::uint32_t open_array_length = 0;  // of arrays of descriptors
  std::array<std::uint32_t, 3> workgroup_size{1, 1, 1};
  bool can_count_quads = false;  // the device has clustered subgroup operations in this stage
  bool can_ballot = false;
};

// The first bits stand for blocks, and the others for the outcomes of selects.
struct CoverageCounts {
  std::uint32_t blocks = 0;
  std::uint32_t bits = 0;
};

struct Watched {
  spirv::Words spirv;
  CoverageCounts coverage;
};

// Takes a valid module with one entry point, no debug information and no specialization constants. Throws Unjudged.
[[nodiscard]] Watched watch(std::span<const std::uint32_t> spirv, const WatchSettings& settings);

// A vertex's outputs take `words_per_vertex` words of a buffer in set 0: the built-ins, then four for each location.
struct CaptureSettings {
  static constexpr std::uint32_t built_in_words = 24;

  std::uint32_t binding = 0;
  std::uint32_t words_per_vertex = 0;
  std::uint32_t vertices_per_instance = 0;
};

struct Captured {
  struct Value {
    std::uint32_t word = 0;
    spirv::ScalarType type;  // narrow ones are widened to 32 bits
  };

  spirv::Words spirv;
  std::vector<Value> values;
};

// Makes a vertex shader copy its outputs to a buffer when it is done, since clipping would hide most of them.
[[nodiscard]] Captured capture_outputs(std::span<const std::uint32_t> spirv, const EntryPoint& entry_point,
                                       const CaptureSettings& settings);

}  // namespace hone::checker
