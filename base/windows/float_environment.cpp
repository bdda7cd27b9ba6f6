#include "base/float_environment.hpp"

#include <cfloat>

namespace hone::base {

// MinGW's default environment resets the x87 unit alone, and arithmetic is done by SSE.
void DefaultFloatEnvironment::reset() {
  std::fesetenv(FE_DFL_ENV);
  _controlfp(_RC_NEAR | _DN_SAVE | _MCW_EM, _MCW_RC | _MCW_DN | _MCW_EM);
}

}  // namespace hone::base
