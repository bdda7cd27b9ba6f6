#pragma once

#include <stdexcept>

namespace hone::checker {

// No verdict can be given, for the reason in what().
class Unjudged : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace hone::checker
