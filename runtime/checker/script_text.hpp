// Writes a scene as AmberScript.
#pragma once

#include <span>
#include <string>

#include "runtime/checker/data.hpp"

namespace hone::checker {

// The layout by which a script lists a resource's contents: its format, or else unsigned integers of this width.
[[nodiscard]] script::SharedLayout listed_layout(const Resource& resource, std::uint32_t bits = 32);
// Without contents, it is all zeros.
[[nodiscard]] std::string declare(const Resource& resource, const script::Layout& layout,
                                  const Bytes* contents = nullptr);

// The features, the helpers and the setup. It goes after the resources.
[[nodiscard]] std::string declare_surroundings(const Scene& scene);
// A pipeline with the shader of the same name. `more` is further statements.
[[nodiscard]] std::string declare_pipeline(const Scene& scene, const std::string& name,
                                           std::span<const runtime::SpecializationValue> constants,
                                           const std::string& more = {});
[[nodiscard]] std::string run_command(const Scene& scene, const std::string& pipeline, const Data& data);

}  // namespace hone::checker
