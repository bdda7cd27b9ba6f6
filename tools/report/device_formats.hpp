// The part of a report that tells of machine code.
#pragma once

#include <string>

#include "base/json.hpp"
#include "tools/report/machine_code.hpp"

namespace hone::tools {

// The name of a measure, with spaces.
std::string title_of(const MeasureSummary& summary);
// A line for each of the shaders hurt most.
std::string format_worst(const DeviceComparison& comparison, const MeasureSummary& summary);

std::string format_text(const DeviceComparison& comparison);
base::Json to_json(const DeviceComparison& comparison);

}  // namespace hone::tools
