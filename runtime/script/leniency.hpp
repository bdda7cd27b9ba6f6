#pragma once

namespace hone::script {

// Ways to run a script as Amber does, for scripts that pass only so.
struct Leniency {
  bool literal_tolerances = false;  // see ToleranceReading
  bool unlisted_images = false;     // creates images whether or not the device claims to support them
};

}  // namespace hone::script
