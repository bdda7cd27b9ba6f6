// Draws.
#pragma once

#include <map>
#include <tuple>

#include "runtime/script/execute/session.hpp"

namespace hone::script {

class Renderer {
 public:
  explicit Renderer(Session& session) : session_(session) {}

  void draw(const Draw& draw);

 private:
  struct Target {
    VkRenderPass pass = VK_NULL_HANDLE;
    VkFramebuffer framebuffer = VK_NULL_HANDLE;
  };

  const Target& prepare_target(Index pipeline);
  VkPipeline create_pipeline(const Draw& draw, VkRenderPass pass, VkPipelineLayout layout);

  Session& session_;
  std::map<Index, Target> targets_;
  // Vulkan also fixes the topology, and whether the vertices are a grid's.
  std::map<std::tuple<Index, VkPrimitiveTopology, bool>, VkPipeline> pipelines_;
};

}  // namespace hone::script
