#include "base/handle.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace hone::base {

Handle::Handle(int number) : number_(number) {
  if (number < 0 || number > STDERR_FILENO) return;
  number_ = fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(number);
}

Handle::~Handle() {
  if (number_ >= 0) close(number_);
}

}  // namespace hone::base
