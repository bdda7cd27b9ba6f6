// Runs a compute shader, for tests and benchmarks. Failures throw DeviceError. This header includes no Vulkan header.
//
//   Device& device = Device::shared();
//   if (auto missing = device.missing_for(spirv)) GTEST_SKIP() << *missing;
//   Buffer values(device, std::vector<std::uint32_t>{1, 2, 3, 4});
//   ComputePipeline(device, {.spirv = spirv, .bindings = {{.binding = 0, .buffer = &values}}}).dispatch({.x = 4});
//   std::vector<std::uint32_t> result = values.read<std::uint32_t>();
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/device/device.hpp"

namespace hone::runtime {

template <class T>
std::vector<std::byte> bytes_of(const T& value) {
  const auto bytes = std::as_bytes(std::span(&value, 1));
  return {bytes.begin(), bytes.end()};
}

// Memory that both the host and shaders see.
class Buffer {
 public:
  Buffer(Device& device, std::size_t size);  // filled with zeros
  template <class T>
  Buffer(Device& device, const std::vector<T>& values) : Buffer(device, values.size() * sizeof(T)) {
    std::ranges::copy(std::as_bytes(std::span(values)), bytes().begin());
  }
  Buffer(Buffer&&) noexcept;
  Buffer& operator=(Buffer&&) noexcept;
  ~Buffer();

  // May be read and written between dispatches.
  [[nodiscard]] std::span<std::byte> bytes() const;
  // Needs the bufferDeviceAddress feature.
  [[nodiscard]] std::uint64_t address() const;

  template <class T>
  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> values(bytes().size() / sizeof(T));
    std::ranges::copy(bytes().first(values.size() * sizeof(T)), std::as_writable_bytes(std::span(values)).begin());
    return values;
  }

 private:
  friend class ComputePipeline;
  struct State;
  std::unique_ptr<State> state_;
};

// Several with one set and binding form an array, in their order.
struct BufferBinding {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  const Buffer* buffer = nullptr;  // outlives the pipeline's dispatches
  bool uniform = false;
};

struct SpecializationValue {
  std::uint32_t id = 0;
  std::vector<std::byte> bytes;  // as many as the constant's type has; 4 for a bool
};

struct ComputeShader {
  std::span<const std::uint32_t> spirv;
  std::vector<BufferBinding> bindings;
  std::vector<std::byte> push_constants;
  std::vector<SpecializationValue> specializations;
  std::string entry_point = "main";
};

struct GroupCounts {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;
};

class ComputePipeline {
 public:
  ComputePipeline(Device& device, const ComputeShader& shader);
  ComputePipeline(ComputePipeline&&) noexcept;
  ComputePipeline& operator=(ComputePipeline&&) noexcept;
  ~ComputePipeline();

  // Runs the shader `repeats` times in turn and waits. Returns the seconds that all took, by the device's clock where
  // it has one. A driver may compile during the first dispatch.
  double dispatch(GroupCounts groups = {}, std::uint32_t repeats = 1);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hone::runtime
