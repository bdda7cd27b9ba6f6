// One run of glslang in another process, from both ends. The helper reads no file: it asks for each include.
//
//   caller                              helper
//   budget, request, main file   ->
//                                <-     started
//                                <-     include (name, includer, quoted)     any number of times
//   the file, none, or why not   ->
//                                <-     output, or exhausted (message)
#pragma once

#include <functional>

#include "base/channel.hpp"
#include "frontend/glsl/request.hpp"
#include "tools/resident/budget.hpp"

namespace hone::resident {

// Both ends throw base::ChannelError.

// `on_started` is called once the helper has taken the request up.
frontend::GlslOutput ask(base::Channel& helper, const Budget& budget, const frontend::GlslRequest& request,
                         frontend::Sources& sources, const std::function<void()>& on_started);

// A shader that exhausts its budget ends this process, once the caller has been told.
void answer(base::Channel& caller, RunGlslang run);

}  // namespace hone::resident
