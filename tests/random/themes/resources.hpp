// Patterns for images, buffer addresses, narrow buffers and specialization constants.
#pragma once

#include "tests/random/glsl_flavor.hpp"

namespace hone::random::themes {

inline constexpr Declaration shared_declarations[] = {
    {"nonuniformEXT", "#extension GL_EXT_nonuniform_qualifier : require"},
    {"buffer_reference",
     "#extension GL_EXT_buffer_reference2 : require\n#extension GL_EXT_buffer_reference_uvec2 : require"},
    {"extras.", "layout(binding = 3) uniform Extras { uvec2 address, again; bool is_interpreted; } extras;"},
};

// i a storage image   c a texel of it   t a texel of a texture   v its centre   w its corner   g a page's number
inline constexpr Rule image_rules[] = {
    {'i', "`picture picture twin`"},
    {'c', "ivec2($[4, id)"},
    {'c', "ivec2(1, id)"},
    {'t', "(ivec2(`$eI $lI`, $lI) & 3)"},
    {'v', "(vec2($@t) * 0.25 + 0.125)"},
    {'w', "(vec2($@t) * 0.25 + 0.25)"},
    {'g', "`0 1 inputs[0].y inputs[0].x`"},
    {'e', "imageLoad($@i, $@c).x"},
    {'e', "imageLoad($@i, $@c).x"},
    {'e', "`imageAtomicAdd imageAtomicMax imageAtomicExchange`($@i, $@c, $lU)"},
    {'e', "imageAtomicCompSwap($@i, $@c, $lU, $lU)"},
    {'e', "texelFetch(atlas, $@t, 0)[$[4]"},
    {'e', "textureLod(`atlas usampler2D(pages[1],nearest)`, $@v, 0.0).`x w`"},
    {'e', "textureLodOffset(atlas, $@v, 0.0, ivec2(`1 -2`, `0 3`)).y"},
    {'e', "textureGather(atlas, $@w, `0 2`)[$[4]"},
    {'e', "uint(`imageSize(picture) textureSize(atlas,0)`.`x y`)"},
    {'e', "texelFetch(usampler2D(pages[$@g], nearest), $@t, 0).z"},
    {'e', "textureLod(nonuniformEXT(usampler2D(pages[nonuniformEXT($lU & 1u)], nearest)), $@v, 0.0).x"},
    {'e', "fetch_after_loop(atlas, $lU)"},
    {'s', "imageStore($@i, $@c, uvec4($eU));"},
    {'s', "imageStore($@i, $@c, uvec4($eU));"},
    {'s', "imageStore($@i, $@c, imageLoad($@i, $@c) + $lU);"},
    {'s', "{ uint early = imageLoad($@i, $@c).x * 3u; imageStore($@i, $@c, uvec4($eU)); if ($eB) { $#o early; } }"},
    {'s',
     "if ($eB) { imageStore($@i, $@c, uvec4($lU)); $#o imageLoad(picture, ivec2(1, id)).x; } "
     "else { $pU ^= imageLoad(picture, ivec2(1, id)).x; }"},
    {'s',
     "for (uint n = 0u; n <= (id & 1u); ++n) { $#o imageLoad($@i, ivec2(1, id)).x; "
     "imageStore($@i, $@c, uvec4(hash)); }"},
    // A page's number is the same within each arm, but not in both. SwiftShader takes that of an idle invocation.
    {'s',
     "if (extras.is_interpreted) { uint page = id >> `0 1 2` & 1u; ivec2 at = $@t; if (page == 0u) { "
     "$#o texelFetch(usampler2D(pages[page], nearest), at, 0).x; $pU += $lU; } "
     "else { $pU ^= texelFetch(usampler2D(pages[page], nearest), at, 0).x; } }"},
    // One buffer, as texels too. Drivers take the two for apart.
    {'s',
     "if (extras.is_interpreted) { slots[id].w[1] = $lU; "
     "`imageAtomicAdd(texels,int(id*32u+1u),5u) imageStore(texels,int(id*32u+1u),uvec4(hash))`; "
     "$#o slots[id].w[1]; slots[id].w[2] = $lU; $#o imageLoad(texels, int(id * 32u + 2u)).x; slots[id].w[2] = 7u; }"},
};

inline constexpr Rule implicit_sample_rules[] = {
    {'u', "{ uint texel = texture(atlas, $@v).x; if ($eB) { $#o texel; } }"},
    {'u', "$#o textureOffset(usampler2D(pages[$@g], nearest), $@v, ivec2(1, 2)).y;"},
};

// Under the Vulkan memory model, a fetch can see a store. Mesa reuses the first fetch all the same.
inline constexpr Rule memory_model_rules[] = {
    {'s',
     "if (extras.is_interpreted) { int at = int(id * 32u + 3u); $#o texelFetch(fetched, at).x; "
     "published[at] += $lU + 1u; "
     "memoryBarrier(gl_ScopeQueueFamily, gl_StorageSemanticsBuffer | gl_StorageSemanticsImage, "
     "gl_SemanticsAcquireRelease | gl_SemanticsMakeAvailable | gl_SemanticsMakeVisible); "
     "$#o texelFetch(fetched, at).x; }"},
};

inline constexpr Declaration image_declarations[] = {
    {"fetched",
     "layout(binding = 10) nonprivate uniform usamplerBuffer fetched;\n"
     "layout(binding = 2) nonprivate buffer Published { uint published[]; };"},
    {"picture", "layout(binding = 4, r32ui) uniform uimage2D picture;"},
    {"twin", "layout(binding = 5, r32ui) uniform uimage2D twin;"},
    {"texels", "layout(binding = 6, r32ui) uniform uimageBuffer texels;"},
    {"atlas", "layout(binding = 7) uniform usampler2D atlas;"},
    {"pages", "layout(binding = 8) uniform utexture2D pages[2];\nlayout(binding = 9) uniform sampler nearest;"},
    {"fetch_after_loop",
     "uint turned(uint x) { for (uint n = x & 3u; n != 0u; --n) { if (x == 9u) return n; x = x * 5u + 1u; } return x; "
     "}\n"
     "uint fetch_after_loop(usampler2D from, uint x) { return texelFetch(from, ivec2(turned(x) & 3u, 1), 0).y; }"},
};

// Every address is within the invocation's slot, so they alias each other and the bindings.
// a an address of a word   o a reference to one   w a reference to the slot
inline constexpr Rule address_rules[] = {
    {'a', "address_of(uint($[8))"},
    {'o', "Word($@a)"},
    {'w', "Row(address_of(0u))"},
    {'p', "$@o.w"},
    {'p', "$@o.w"},
    {'p', "$@w.w[$[8]"},
    {'p', "$@w.v[$[4]"},
    {'e', "`atomicAdd atomicExchange`($@o.w, $lU)"},
    {'e', "(uvec2($@o).x - extras.again.x)"},
    {'e', "exchange($@o, $@o, $lU)"},
    {'s', "{ uint early = $@p / 3u; $@p = $eU; if ($eB) { $#o early; } }"},
    {'s', "{ uint copy[8] = $@w.w; $@p ^= $lU + 1u; $#o copy[`id&7u 2`]; }"},
    {'s', "{ uvec4 whole = $@w.v; $@p += 1u; $#o whole.`y z w`; }"},
    {'s', "{ Pair pair = Pairs(address_of(0u)).pairs[$[2]; $@p += 1u; $#o pair.`first second.y`; }"},
    {'s', "{ Pairs both = Pairs(address_of(0u)); both.pairs[$[2] = both.pairs[$[2]; }"},
    {'s', "{ Word one = $@o; if ($eB) { one.w = $lU; } else { one.w = $eU; $@p = $lU; } $#o one.w; }"},
    {'s', "{ Rows m = Rows(address_of(0u)); $#o floatBitsToUint(m.m[$[2][$[2]); m.m[$[2] = vec2($lF + 65.0, 3.0); }"},
};

// References that are kept in variables, chosen at run time and cast.
inline constexpr Rule moving_address_rules[] = {
    {'f', "cursor = Word(address_of(id & 3u)); row = Row(address_of(0u));"},
    {'o', "cursor"},
    {'o', "($lB ? cursor : Word(row))"},
    {'w', "row"},
    {'w', "row"},
    {'s', "cursor = $@o;"},
    {'s', "{ Word both[2] = Word[2]($@o, $@o); both[$[2].w = $eU; cursor = both[$[2]; $#o cursor.w; }"},
    // The address of a matrix leaves a loop that has two exits.
    {'s',
     "{ Rows m; [[unroll]] for (uint n = 0u;; ++n) { m = Rows(address_of(4u * (n & 1u))); "
     "m.m = mat2(1.0, 2.0, float(n), 4.0); if (n == (id & 3u)) break; if (n == 2u) break; } "
     "memoryBarrierBuffer(); mat2 seen = m.m; $#o digest_mat2(seen); }"},
};

// Only a vector in push constants may have an index of each invocation's own.
inline constexpr Rule push_rules[] = {
    {'s', "{ uint copy[4] = pushed.counts; $#o copy[$[4] + pushed.lanes[$[4]; }"},
    {'s',
     "{ Pair last; [[unroll]] for (uint n = 0u;; ++n) { last = pushed.pairs[n]; "
     "if (n == (`id $lU` & 1u)) break; if (n == 1u) break; } $#o last.first + last.second.x; }"},
};

inline constexpr Rule wide_address_rules[] = {
    {'o', "(Word(address_of(0u)) + $[8)"},
    {'o', "Word(uint64_t($@w) + 4ul * uint64_t($[8))"},
    {'e', "uint(uint64_t($@o) - uint64_t($@w))"},
    {'e', "uint(pushed_wide.lanes[`id&3u 1`] >> `0 32`)"},
};

inline constexpr Declaration address_declarations[] = {
    {"Word", "layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint w; };"},
    {"Row", "layout(buffer_reference) buffer Row { uint w[8]; uvec4 v; };"},
    {"cursor", "Word cursor;\nRow row;"},
    {"Rows", "layout(buffer_reference, row_major) buffer Rows { mat2 m; };"},
    {"Pair", "struct Pair { uint first; uvec2 second; };"},
    {"Pairs", "layout(buffer_reference) buffer Pairs { Pair pairs[2]; };"},
    {"address_of",
     "uvec2 address_of(uint word) { uint carry, low = uaddCarry(extras.address.x, 128u * id + 4u * word, carry); "
     "return uvec2(low, extras.address.y + carry); }"},
    {"exchange", "uint exchange(Word a, Word b, uint x) { a.w = x; b.w += 1u; return a.w; }"},
    {"pushed.", "layout(push_constant) uniform Pushed { uint counts[4]; uvec4 lanes; Pair pairs[2]; } pushed;"},
    {"pushed_wide", "layout(push_constant) uniform Pushed { u64vec4 lanes; } pushed_wide;"},
};

// The first eight words of a slot, in small parts. These only load, store and convert, which needs no arithmetic.
// n that view of the slot   b a byte that shares its word with those of other invocations
inline constexpr Rule narrow_storage_rules[] = {
    {'n', "narrow[id]"},
    {'b', "bytes[(id >> 2) * 128u + 52u + (id & 3u)]"},
    {'e', "uint($@n.`b[$[8] h[$[4] odd even`)"},
    {'e', "uint(int($@n.small[$[2]))"},
    {'e', "uvec4($@n.quad).`x y w`"},
    {'e', "uvec2($@n.duo)[$[2]"},
    {'e', "uint($@b)"},
    {'e', "uint(int(vec2($@n.halves).`x y`))"},
    {'s', "$@n.`b[$[8] odd` = uint8_t($eU);"},
    {'s', "$@n.`h[$[4] even` = uint16_t($eU);"},
    {'s', "$@n.small[$[2] = int16_t($eI);"},
    {'s', "$@n.quad = u8vec4(uvec4($lU, $lU, 3u, $eU));"},
    {'s', "$@n.duo = u16vec2(uvec2($eU, $lU));"},
    // The sign of a zero is free, so none is stored.
    {'s', "{ vec2 both = vec2($eF, $lF); $@n.halves = f16vec2(mix(both, vec2(1.0), equal(both, vec2(0.0)))); }"},
    {'s', "$@b = uint8_t($eU);"},
    {'s',
     "{ uint x = $eU; $@n.b[4] = uint8_t(x); $@n.b[5] = uint8_t(x >> 3); $pU += `1u slots[id].w[1]`; "
     "$@n.b[6] = uint8_t(x + 1u); $@n.b[`7 7 4`] = uint8_t($lU); }"},
    {'s', "if ($eB) { $@n.even = uint16_t($lU); } else { $@n.even = uint16_t($eU); } $#o uint($@n.even);"},
    {'s', "$#o uint(bytes.length() + narrow.length());"},
};

inline constexpr Rule narrow_arithmetic_rules[] = {
    {'s', "$@n.`b[$[8] odd` `+= ^= *=` uint8_t($lU);"},
    {'s', "$@n.h[$[4] = $@n.h[$[4] `+ - *` uint16_t($@n.b[$[8]);"},
    {'s', "$@n.quad.`x zy wzyx` += uint8_t($lU);"},
    {'s', "{ uint8_t copy[8] = $@n.b; $pU ^= $lU; $#o uint(copy[$[8]); $@n.b = copy; }"},
    {'s',
     "$@n.halves.`x y` = -$@n.halves.`x y`; $@n.halves += float16_t(65.0); $@n.halves = floor($@n.halves * 0.25hf);"},
    {'e', "uint($@n.small[$[2] >> `1 9`)"},
    {'e', "pack32($@n.`quad duo`)"},
};

inline constexpr Declaration narrow_declarations[] = {
    {"narrow",
     "struct Narrow { uint8_t b[8]; uint16_t h[4]; u8vec4 quad; u16vec2 duo; uint8_t odd; uint16_t even; int16_t "
     "small[2];\n  uint others[15]; f16vec2 halves; uint rest[8]; };\n"
     "layout(binding = 1) buffer Narrows { Narrow narrow[]; };"},
    {"bytes", "layout(binding = 2) buffer Bytes { uint8_t bytes[]; };"},
};

// x and y are constant expressions, of a uint and a bool.
inline constexpr Rule specialization_rules[] = {
    {'x', "`size shift uint(tuned) uint(choice)`"},
    {'x', "(size `+ - * & | ^` `shift 3u uint(tuned)`)"},
    {'x', "(`size 0x80000001u` `<< >>` shift)"},
    {'x', "((shift + 7u) `/ %` size)"},
    {'x', "(choice ? size : `shift 9u`)"},
    {'x', "uvec3(size, 5u, shift).`zx yz`.`x y`"},
    {'x', "uint(-tuned >> 1)"},
    {'y', "`choice !choice`"},
    {'y', "(size `< == >=` `2u shift`)"},
    {'y', "(choice `&& || !=` tuned > 1)"},
    {'e', "$@x"},
    {'e', "($@x `+ * ^` $@x)"},
    {'e', "($@y ? $eU : $lU)"},
    {'e', "uint(int(scale * $lF))"},
    {'e', "uint((uint64_t(int64_t(tuned)) << 31) + large >> `1 32`)"},
    {'s', "if ($@y) ${b else ${b"},
    {'s', "if ($@y `&& ||` $eB) { $#j }"},
    {'s', "switch (int($@x & 3u)) ${s"},
    {'s', "for (uint n = 0u; n < size; ++n) { $pU += n * $lU; if ($@y) `break continue`; $#o n; }"},
    {'s',
     "{ uint sized[size `+1u *2u`]; `[[unroll]] [[loop]]` for (int n = 0; n < sized.length(); ++n) "
     "{ sized[n] = $lU + uint(n); } sized[`0 1 size`] = $eU; $#o sized[`id%size 1 size`]; }"},
};

inline constexpr Declaration specialization_declarations[] = {
    {"size", "layout(constant_id = 2) const uint size = 2u;"},
    {"shift", "layout(constant_id = 3) const uint shift = 1u;"},
    {"choice", "layout(constant_id = 4) const bool choice = true;"},
    {"scale", "layout(constant_id = 6) const float scale = 2.0;"},
    {"large", "layout(constant_id = 7) const uint64_t large = 0x1fffffffful;"},
};

}  // namespace hone::random::themes
