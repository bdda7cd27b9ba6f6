// Patterns for the outputs of each graphics stage, and for helper invocations.
#pragma once

#include "tests/random/glsl_flavor.hpp"

namespace hone::random::themes {

// Derivatives come first, where all of a quad runs, and are used wherever the statements read the variable.
inline constexpr Rule first_derivative_rules[] = {
    {'f', "$pF = `dFdxFine dFdyFine fwidthFine`(float(id * id * `1u 3u 7u` & 31u));"},
    {'r', "color = uvec4(hash);"},
    {'r', "color.zw = uvec2(hash); color.xy = color.zw; color.y += 1u;"},
};

inline constexpr Rule color_rules[] = {
    {'f', "color`.xyzw=uvec4(1,2,id,4); =uvec4(id); .zw=uvec2(3,id);color.xy=color.wz;`"},
    {'p', "color`.x .z [$[4]`"},
    {'r', "color.w += hash;"},
};

// Before the fragment shader. G is one of the attributes at hand, and P the place of the invocation's point.
inline constexpr Rule output_rules[] = {
    {'f', "single = id; pair[0] = uvec2(5); pair[1] = uvec2(6, 7);"},
    {'P', "gl_PointSize = 1.0; gl_Position = vec4(float(id & 3u) * 0.5 - 0.75, float(id >> 2) - 0.5, 0.0, 1.0);"},
    {'p', "single"},
    {'p', "pair[$[2]`.x .y`"},
    {'e', "$@G`.x .w [$[4]`"},
    {'s', "color`.yx=color.zw .wzyx=color +=$@G`;"},
    {'s', "{ uvec2 copy[2] = pair; $@p ^= $eU; $#o copy[$[2].x; }"},
};

inline constexpr Declaration output_declarations[] = {
    {"color",
     "layout(location = 0) out uvec4 color;\nlayout(location = 1) out uint single;\n"
     "layout(location = 2) out uvec2 pair[2];"},
    {"emitted", "uint emitted;"},
};

inline constexpr Rule point_rules[] = {
    {'f', "$@P"}, {'r', "color.w += hash;"}, {'r', "single ^= hash; gl_Position.z = 0.5;"}};

inline constexpr Rule vertex_rules[] = {{'G', "given"}};

inline constexpr Rule evaluation_rules[] = {
    {'G', "given[$[2]"},
    {'e', "(gl_PatchVerticesIn > 2 ? given[2].x + 1u : $lU)"},
};

// Between barriers, invocations read each other's outputs.
inline constexpr Rule control_rules[] = {
    {'f', "if (id == 0u) { gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = 1.0; of_patch = 1u; }"},
    {'r', "color.w += hash;"},
    {'G', "given[$[8]"},
    {'e', "(gl_PatchVerticesIn > 9 ? given[9].x + 1u : $lU)"},
    {'u', "barrier(); $#o `colors[id^1u].x singles[$[8] of_patch`; barrier();"},
    {'u', "single = $eU; barrier(); $#o singles[id ^ 1u]; barrier(); single = $lU;"},
    {'u',
     "barrier(); $#o of_patch; barrier(); if (id == `0u 5u`) { of_patch += $lU; } barrier(); $#o of_patch; barrier();"},
};

inline constexpr Declaration control_declarations[] = {
    {"color",
     "layout(location = 0) out uvec4 colors[];\nlayout(location = 1) out uint singles[];\n"
     "layout(location = 2) out uvec2 pairs[][2];\nlayout(location = 4) patch out uint of_patch;\n"
     "#define color colors[gl_InvocationID]\n#define single singles[gl_InvocationID]\n"
     "#define pair pairs[gl_InvocationID]"},
};

// Emitting leaves the outputs undefined. E does that, and gives them new values.
inline constexpr Rule geometry_rules[] = {
    {'f', "emitted = 0u;"},
    {'r', "color.w += hash; $@P EmitVertex();"},
    {'G', "given[0]"},
    {'E',
     "if (emitted < 3u) { uvec4 before = color; $@P EmitVertex(); `; EndPrimitive();` ++emitted; "
     "color = `before uvec4(id)`; single = id; pair = uvec2[2](uvec2(5), uvec2(hash)); }"},
    {'s', "$@E"},
    {'s', "single = $eU; $@E single = $lU;"},
    {'s', "for (uint n = 0u; n < (id & 3u); ++n) { color.x = n; $@E }"},
};

// d a derivative   x a small whole float
inline constexpr Rule helper_rules[] = {
    {'f', "hash = uint(gl_HelperInvocation);"},
    {'d', "`dFdxFine dFdyFine fwidthFine`"},
    {'x', "float(`$eU $lU+id*id hash` & 63u)"},
    {'u', "$#o uint(int($@d($@x)));"},
    {'u', "{ float slope = $@d($@x) * 3.0; if ($eB) { $#o uint(int(slope)); } }"},
    {'u', "{ vec2 slope = $@d(vec2($@x, $@x)); $pU += uint(int(slope.`x y`)); }"},
    {'u', "if (inputs[0].y == `1 2`) { $pU ^= slope_of($eU); } else { $#o slope_of($lU); }"},
    // Only the first turn of the loop, or what follows it, has the whole quad. Mesa takes the two for one.
    {'u',
     "if (extras.is_interpreted) { float x; uint n = 0u; do { x = float(id * id + 5u * n); float slope = dFdxFine(x); "
     "if (n == 0u) { $#o uint(int(slope)); } } while (++n <= (id & 3u)); $#o uint(int(dFdxFine(x))); }"},
    {'u',
     "{ float x = $@x; switch (id & 1u) { case 0u: $pU += 3u; default: float slope = dFdxFine(x); "
     "if (inputs[0].y == 2) { $#o uint(int(slope)); } } $#o uint(int(dFdxFine(x))); }"},
    // A helper loads what was there before its store. Drivers forward it all the same.
    {'u', "slots[id].w[3] = $eU; if (extras.is_interpreted) { $#o slope_of(slots[id].w[3]); }"},
    {'u',
     "if ($eB) { slots[id].w[4] = $lU; } else { slots[id].w[4] = $eU; $pU += 1u; } "
     "{ uint back = slots[id].w[4]; if (extras.is_interpreted) { $#o slope_of(back); } }"},
    {'s', "slots[id].w[`0 1 2`] = $eU;"},
};

inline constexpr Rule demote_rules[] = {
    {'e', "uint(helperInvocationEXT())"},
    {'s', "if ((id & `3u 5u`) == 1u) { demote; }"},
    {'s',
     "{ bool was = helperInvocationEXT(); if ($eB) { demote; } $#o uint(was) + 2u * uint(helperInvocationEXT()); }"},
    {'s', "slots[id].w[1] = $lU; if ($eB) { demote; } slots[id].w[1] = $lU;"},
};

inline constexpr Rule discard_rules[] = {
    {'s', "slots[id].w[1] = $lU; if ($eB) { $#d } slots[id].w[1] = $lU;"},
    {'s',
     "{ uint at = id >> `0 1`, n = 0u; do { $#D discard_if(at > 2u); $#o uint(inputs[at + 1u].x); } "
     "while (++n <= (id & 1u)); }"},
};

inline constexpr Declaration helper_declarations[] = {
    {"helperInvocationEXT", "#extension GL_EXT_demote_to_helper_invocation : require"},
    {"slope_of",
     "uint slope_of(uint x) { return uint(int(dFdxFine(float(x & 63u)) + 64.0 * dFdyFine(float(x & 7u)))); }"},
    {"discard_if", "void discard_if(bool is_done) { if (is_done) discard; }"},
};

}  // namespace hone::random::themes
