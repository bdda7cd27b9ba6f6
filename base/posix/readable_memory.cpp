#include "base/readable_memory.hpp"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

namespace hone::base {

// The kernel fails a write from a missing page, where memcpy would crash. Sandboxes that deny process_vm_readv allow
// pipes. syscall() goes around the sanitizers, to which reading past an object is a fault.
bool copy_readable(const void* from, void* to) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0) return false;
  const std::size_t in_first_page = readable_copy_size - reinterpret_cast<std::uintptr_t>(from) % readable_copy_size;
  const bool is_written = syscall(SYS_write, ends[1], from, in_first_page) > 0;
  if (is_written) {
    syscall(SYS_write, ends[1], static_cast<const char*>(from) + in_first_page, readable_copy_size - in_first_page);
  }
  const bool is_copied = is_written && read(ends[0], to, readable_copy_size) > 0;
  close(ends[0]);
  close(ends[1]);
  return is_copied;
}

}  // namespace hone::base
