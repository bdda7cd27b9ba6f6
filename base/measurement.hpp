// Measuring CPU time and memory, in this process and in others. It is for the benchmarks, and only posix/ has it.
#pragma once

#include <cstddef>
#include <functional>
#include <new>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace hone::base {

double cpu_seconds_of(const std::function<void()>& work);

struct Cost {
  bool succeeded = false;
  double cpu_seconds = 0;
  double wall_seconds = 0;

  void operator+=(const Cost& more) {
    cpu_seconds += more.cpu_seconds;
    wall_seconds += more.wall_seconds;
  }
};

// Both output streams go to `log`.
Cost run_command(const std::vector<std::string>& command, const std::string& log = "/dev/null");

// Runs `work` in a child. The CPU time is that of all the processes that it starts, even those that outlive their
// parents, for which it waits.
Cost cost_of_descendants(const std::function<bool()>& work);

// Runs `work` in a copy of this process, so that a crash ends only that. Returns whether it ran to its end.
bool run_in_child(const std::function<void()>& work);

struct IsolatedRun {
  bool succeeded = false;
  double cpu_seconds = 0;
  double megabytes = 0;  // how far the peak resident size rose
};

// One cold run in a child, which is ended after `cpu_limit` seconds.
IsolatedRun run_isolated(const std::function<bool()>& work, unsigned cpu_limit);

// Zeroed memory that children share. Throws std::bad_alloc.
void* map_shared_memory(std::size_t bytes);
void unmap_shared_memory(void* memory, std::size_t bytes);

// An array that children of run_in_child() can write to.
template <typename T>
  requires std::is_trivially_copyable_v<T>
class SharedArray : public std::span<T> {
 public:
  explicit SharedArray(std::size_t count)
      : std::span<T>(new (map_shared_memory(count * sizeof(T))) T[count](), count) {}
  SharedArray(const SharedArray&) = delete;
  SharedArray& operator=(const SharedArray&) = delete;
  ~SharedArray() { unmap_shared_memory(this->data(), this->size_bytes()); }
};

class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_;
};

}  // namespace hone::base
