// Ray tracing pipelines and their binding tables.
#pragma once

#include <map>

#include "runtime/script/execute/session.hpp"

namespace hone::script {

class RayTracer {
 public:
  explicit RayTracer(Session& session) : session_(session) {}

  void trace(const TraceRays& trace);

 private:
  // A library takes the layout of the pipeline that links it.
  VkPipeline pipeline(Index index, VkPipelineLayout layout);

  Session& session_;
  std::map<std::pair<Index, VkPipelineLayout>, VkPipeline> pipelines_;
};

}  // namespace hone::script
