#include "base/float_environment.hpp"

namespace hone::base {

void DefaultFloatEnvironment::reset() { std::fesetenv(FE_DFL_ENV); }

}  // namespace hone::base
