// Measuring CPU time and memory, in this process and in others.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <functional>
#include <new>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace hone::bench {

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

void print_comparison(const char* peer_name, std::size_t shaders, const Cost& hone, const Cost& peer);

// Both output streams go to `log`.
Cost run_command(const std::vector<std::string>& command, const std::string& log = "/dev/null");

// The cost of the commands that `work` runs. They find no resident helper, and the CPU time counts any that they start.
Cost cost_with_helpers(const std::function<bool()>& work);

// Runs `work` in a copy of this process, so that a crash ends only that. Returns whether it ran to its end.
bool run_in_child(const std::function<void()>& work);

struct IsolatedRun {
  bool succeeded = false;
  double cpu_seconds = 0;
  double megabytes = 0;  // how far the peak resident size rose
};

// One cold run in a child, which is ended after `cpu_limit` seconds.
IsolatedRun run_isolated(const std::function<bool()>& work, unsigned cpu_limit);

// An array that children of run_in_child() can write to.
template <typename T>
  requires std::is_trivially_copyable_v<T>
class SharedArray : public std::span<T> {
 public:
  explicit SharedArray(std::size_t count) : std::span<T>(allocate(count), count) {}
  SharedArray(const SharedArray&) = delete;
  SharedArray& operator=(const SharedArray&) = delete;
  ~SharedArray() { munmap(this->data(), this->size_bytes()); }

 private:
  static T* allocate(std::size_t count) {
    void* memory = mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    return new (memory) T[count]();
  }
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

}  // namespace hone::bench
