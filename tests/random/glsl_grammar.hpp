// The patterns that random GLSL is made of. Each is defined for all values of its holes. The first of a table is the
// simplest, and listing one twice makes it likelier.
//
// `a b c` is one of the words. A hole is $, what to put there, and a type:
//   e expression   l leaf, without side effects   p place to write   k constant   n the type's name
//   w float expression that is exact in any order of evaluation; those of e, l and p are whole and at most 64
//   T the type in hand, t its scalar, v its vector, 4 its vec4; x some integer type of its size, X a scalar one
//   B I U F bool, int, uint, float, and b i u f those of its size; S R structs; A int[4]; M mat2
// or one of these:
//   $=a $=b $=c  a leaf, the same throughout the pattern; $=A  likewise an int[4] to write      $[N  an index below N
//   $#w $#h $#p  the width less one, a shift within the width, a power of two      $#z  a swizzle     $#f  a call
//   ${b ${l ${s  a block, a loop's body, a switch's body      $#c  the loop's counter                 $#j  a jump
//   $@x  one of the flavor's rules      $#o  adds the uint after it to the result      $#d $#D  a discard; one in a
//   call
#pragma once

#include <string_view>

namespace hone::random::grammar {

using Pattern = std::string_view;

inline constexpr Pattern integers[] = {
    "($eT `+ - * & | ^` $eT)",
    "($eT `+ - * & | ^` $eT)",
    "($eT `+ - * & | ^` $kT)",
    "($kT `+ - * & | ^` $eT)",
    "($eT `+ - * & | ^` $et)",
    "(`- ~`$eT)",
    "(`- ~`(`- ~`$eT))",
    "(($eT `+ - *` $kT) `+ - *` $kT)",
    "($kT `+ - *` (`$=a $kT` `+ - *` `$=a $kT`))",
    "(($eT `& | ^` $kT) `& | ^` $kT)",
    "(($=a `+ - * & | ^` $=b) `+ - & | ^` `$=a $=b (~$=a) (-$=b)`)",
    "(`$=a $=b` `+ - & | ^` (`$=a $=b` `+ - * & | ^` `$=b $kT`))",
    "(($=a `+ * &` $=b) `+ - |` ($=a `+ * &` $=c))",
    "($eT `<< >>` $#h)",
    "(($eT `<< >>` $#h) `<< >>` $#h)",
    "(($eT `<< >>` $#h) `* &` `$#p $kT ($#p-$nT(1))`)",
    "(($eT * $kT) << $#h)",
    "($eT `<< >>` ($eT & $#w))",
    "($eT / `$#p $nT(3) $nT(7) (($eT&$nT(63))+$nT(1))`)",
    "(($eT & $nT(127)) % `$#p $nT(3) (($eT&$nT(63))+$nT(1))`)",
    "`min max`($eT, `$eT $kT`)",
    "`min max`(`min max`($eT, $kT), $kT)",
    "clamp($eT, min($=a, $=b), max($=a, $=b))",
    "$nT($ex)",
    "$nT($nx($eT))",
    "$nT($eb)",
    "$nT($ni($wf * 16.0))",
    "mix($eT, $eT, $eb)",
};

inline constexpr Pattern signed_integers[] = {"`abs sign`($eT)", "abs(-$eT)", "($eT / $nT(`-2 -5`))"};

inline constexpr Pattern unsigned_integers[] = {"($eT % `$#p $nT(10) ($eT|$nT(1))`)", "($eT / ($eT | $nT(1)))"};

inline constexpr Pattern words[] = {
    "$nT(`bitCount findLSB findMSB bitfieldReverse`($eT))",
    "bitfieldExtract($eT, `0 3 16 ($eI&15)`, `0 1 8 16 ($eI&15)`)",
    "bitfieldInsert($eT, $eT, `0 3 16 ($eI&15)`, `0 1 8 16 ($eI&15)`)",
    "$nT(`uaddCarry usubBorrow`($eu, $eu, $pu))",
    "$nT(floatBitsToInt(abs($ef) + 1.0))",
};

inline constexpr Pattern scalar_integers[] = {
    "($=a `< > <= >=` $=b ? `$=a $=b` : `$=a $=b`)",
    "($=a > $nT(0) ? $=b / $=a : $=c)",
    "($eB ? $nT(`1 0`) : $nT(`0 1`))",
    "($pT`++ --`)",
    "($pT `+= ^= =` $eT)",
    "$nT(`$eS.a $eS.d[$[3] $eA[$[4] $eR.s[$[2].b.y`)",
    "$nT(`table[$[4] int[4](3,1,4,1)[$[4] int[4](2,7,1,8)[$[4] grid[$[2][$[3] records[$[2].d[$[3]`)",
    "$nT(`atomicAdd atomicXor atomicExchange atomicMax`(`slots[id].w[$[8] words[id*32u+$[8]`, $eU))",
};

inline constexpr Pattern floats[] = {
    "$nT($ei & 63)",
    "clamp(`floor ceil trunc roundEven`($wT), -64.0, 64.0)",
    "(-$eT)",
    "min(max(floor($wT), `-64.0 0.0`), `1.0 64.0`)",
    "`abs sign`($eT)",
    "`min max step`($eT, $eT)",
    "mix($eT, $eT, $eb)",
    "$nT($eb)",
    "mod($eT, 8.0)",
    "$nT(lessThan($ev * `2.0 -1.0` * $et, $ev * `$et 0.5` * $et).`x y`)",
    "$nT(dot($ev * `2.0 0.5 $et`, $ev) < $wt)",
    "$nT(clamp(($eM * vec2($eF, $eF))[$[2], -64.0, 64.0))",
};

// Each level takes one more bit, and the deepest leaves room in 24.
inline constexpr Pattern wide_floats[] = {
    "($wT `+ -` `$wT $kT`)",
    "($kT `+ -` $wT)",
    "(-$wT)",
    "($eT * `$eT $et $kT`)",
    "($wT `* /` `1.0 -1.0 2.0 0.5`)",
    "(`$=a (-$=a)` * `$=b (-$=b)` `+ -` $=a * $=c)",
    "fma(`$eT $nT(1.0)`, `$eT $nT(1.0)`, `$wT $nT(0.0)`)",
    "mix(`$eT $nT(0.0)`, $eT, `0.0 1.0 0.5`)",
    "$nT(dot($ev, `$ev $kv`))",
    "fract($wT)",
};

inline constexpr Pattern scalar_bools[] = {
    "($eI `< > <= >= == !=` `$eI $kI`)",
    "($eU `< > <= >= == !=` `$eU $kU`)",
    "(($eI & `1 2 3`) `== !=` 0)",
    "(($lU & `1u 2u 4u`) `== !=` 0u)",
    "((id & `1u 2u 4u`) `== !=` 0u)",
    "($wF `< > <= >= == !=` $wF)",
    "($eB `&& || ^^ == !=` $eB)",
    "($eB `&& ||` $eB)",
    "(`$=a !$=a` `&& ||` (`$=a !$=a $=b` `&& ||` `$=b !$=c`))",
    "(!$eB)",
    "`any all`($ev)",
    "($eS `== !=` $eS)",
};

// Of the compared type.
inline constexpr Pattern comparisons[] = {
    "(`$eT $=a $kT` `< > <= >= == !=` `$eT $=a $kT`)",
    "(($eT `+ -` `$kT $eT`) `== !=` `$kT $nT(0)`)",
};

inline constexpr Pattern vector_bools[] = {
    "`lessThan greaterThanEqual equal notEqual`($ei, $ei)",
    "`lessThanEqual greaterThan equal`($eu, $eu)",
    "`lessThan notEqual`($ef, $ef)",
    "not($eT)",
    "mix($eT, $eT, $eT)",
    "$nT($ex)",
};

inline constexpr Pattern any_type[] = {"($eB ? $eT : $eT)", "($=p ? ($=p ? $lT : $lT) : $lT)", "$#f", "$#f"};

inline constexpr Pattern scalars[] = {"$ev`.x .y [$[2]`", "$e4[$[4]"};

inline constexpr Pattern vectors[] = {
    "$nT($et)",
    "$e4.$#z",
    "$n4($et, $et, $et, $et).$#z",
    "$nT($n4($et, $et, $et, $et))",
    "$nT($n4($ev.`xy yx yy`, $e4.`zw xz`))",
    "$nT($n4($=a.`x y`, $=a.`y x`, `$=a.x $kt`, $=b.y))",
    "$eT.`xyxy yxxy yyxx`.$#z",
};

inline constexpr Pattern subgroup_words[] = {
    "`subgroupAdd subgroupXor subgroupMax subgroupExclusiveAdd subgroupInclusiveOr subgroupBroadcastFirst`($eT)",
    "`subgroupAdd subgroupMin`($=a)",
    "subgroupMax((id & 1u) == 0u ? $nT(uint(inputs[0].x) / uint(inputs[0].y | 1)) : $nT(inputs[1].x & 15))",
    "$nT(subgroupBallot(`true $eB`).x)",
    "$nT(`subgroupElect() subgroupAny($eB) subgroupAll($eB) subgroupAllEqual($eT)`)",
};

inline constexpr Pattern inner_structs[] = {"S($eI, uvec2($eU, $eU), int[3]($eI, $lI, $kI))", "$eR.s[$[2]",
                                            "S($=a.a, $=a.b, `$=a $=b`.d)", "records[$[2]"};
inline constexpr Pattern outer_structs[] = {"R(S[2]($eS, $lS), $eF, $eB, $eA)"};
inline constexpr Pattern arrays[] = {"int[4]($eI, $eI, $lI, $kI)", "int[4]($=a[0], $=a[1], $=a[`2 3`], $=a[3])",
                                     "$eR.e", "table"};
inline constexpr Pattern matrices[] = {"mat2($eF, $eF, $lF, $kF)", "transpose($eM)", "(-$eM)", "mat2($eF)"};

inline constexpr Pattern int_places[] = {"$pS.a",    "$pS.d[$[3]",       "$pA[$[4]",     "$pA[$[4]",
                                         "$pv[$[2]", "slots[id].v[$[4]", "mine[id][$[2]"};
inline constexpr Pattern uint_places[] = {"slots[id].w[$[8]",   "words[id * 32u + $[8]",
                                          "slots[id].w[`1 2`]", "words[id * 32u + `1u 2u 8u`]",
                                          "$pS.b`.x .y [$[2]`", "$pv.y"};
inline constexpr Pattern wide_places[] = {"slots[id].q", "$pv.y"};
inline constexpr Pattern float_places[] = {"$pR.f", "$pM[$[2][$[2]", "$pv`.x [$[2]`"};
inline constexpr Pattern inner_struct_places[] = {"$pR.s[$[2]", "slots[id].s"};

// Enough values alive at once that the block is reordered, around a load and a store that must keep their order.
inline constexpr Pattern crowded_block =
    "{ uvec4 k = uvec4(slots[id].w[1]), l = k * id, m = l ^ k, n = m + l, o = n * k, p = o - m, q = p ^ l, r = q * n,"
    "  s = r + o, t = s ^ p; uvec4 u[8] = uvec4[](k * 3u, k * 5u, k * 7u, k * 9u, k * 11u, k * 13u, k * 15u, k * 17u);"
    "  uint early = slots[id].w[2]; slots[id].w[2] = $lU;"
    "  t = (((((((t ^ u[0]) + u[1]) ^ u[2]) + u[3]) ^ u[4]) + u[5]) ^ u[6]) + u[7]; $pU += t.x + t.w + early; }";

inline constexpr Pattern selections[] = {
    "if ($eB) ${b",
    "if ($eB) ${b",
    "if ($eB) ${b else ${b",
    "if ($eB) ${b else ${b",
    "if ($eB) { $#j }",
    "if ($eB) { $#j }",
    "`[[flatten]] [[dont_flatten]]` if ($eB) ${b else ${b",
    "if ($=p) { if (`$=p !$=p`) ${b else ${b }",
    "if ($eB) { $pI = $lI; } else { $pU = $eU; }",
    "switch (`$eI&3 $eI&7 int(id) $lI $kI`) ${s",
    "switch (`$eI&3 $eI&7 int(id) $lI $kI`) ${s",
    "if ($eB) { slots[id].w[1] = $eU; $pU ^= $lU; } else { slots[id].w[`1 1 2`] = $eU; } $pU += slots[id].w[1];",
    "slots[id].w[2] = $eU; if ($eB) { $pU += $lU; slots[id].w[2] = $eU; } else { slots[id].w[`2 2 1`] = $eU; }",
    "if ($eB) { $pU += slots[id].w[1] * 3u; } else { $pU ^= $lU; $pU ^= slots[id].w[1] * 3u; }",
    "if ($eB) { $pI += $=a * $=b; } if ($eB) { $pI ^= $=a * $=b; }",
    crowded_block,
    "{ uint rare = slots[id].w[1] / ($eU | 1u); $pU ^= $eU; if ($eB) { $pU += rare; } }",
    "{ int copy[4] = $=A; $=A[$[4] ^= `0 $eI`; $pI += copy[id & 3u]; }",
    "{ uint copy[8] = slots[id].w; $pU ^= $eU; $pU += copy[`id&7u 2`]; }",
    "{ uint small = $eU & `15u 63u`; if (small `< <= > ==` `7u 8u`) { $pU += min(small, 7u) + small / 3u; } }",
    "do ${l while (`false false bool_false`);",
};

// None runs more than four times, since nothing else writes its counter.
inline constexpr Pattern loops[] = {
    "for ($#c = 0; $#c < `2 3 4 1 0`; $#c++) ${l",
    "for ($#c = 0; $#c `< <= !=` `2 3 1`; ++$#c) ${l",
    "for ($#c = `3 2`; $#c `> >=` 0; $#c -= `1 2`) ${l",
    "for ($#c = 1; $#c < 9; $#c `*=2 <<=1 +=3`) ${l",
    "for ($#c = `0 $lI&1`; $#c < `($eI&3) int(id&3u) tuned`; $#c++) ${l",
    "for ($#c = 0; `$#c<3&&$eB $eB&&$#c<3`; $#c++) ${l",
    "for ($#c = 0; $#c < 3; $#c++, $pT += `$#f $eT`) ${l",
    "for ($#c = 0; $#c++ < 3; $pT = $eB ? $eT : $#f) ${l",
    "for (float f = 0.0; f < 1.5; f += 0.5, $#c = int(f)) ${l",
    "for (uint u = 0xfffffffeu; u != 1u; $#c = int(u++ & 3u)) ${l",
    "for (int a = 0, b = 1, t = 0; a < 3; t = a, a = b, b = t + 2, $#c = a) ${l",
    "for (int a = 0, b = 2, t = 0, n = 0; a + n < 4; t = a, a = b, b = t, $#c = ++n) ${l",
    "for ($nT n = $nT(3); n > $nT(0); $#c = int(--n)) ${l",
    "for ($#c = 0;;) { if (++$#c > `2 3`) break; ${l }",
    "for ($#c = 0;;) { $pI += $eI; if ($#c++ == 2) { $pI ^= $eI; break; } ${l }",
    "for ($#c = 0;; $#c++) { if ($#c < 2) ${l else { break; } }",
    "for ($#c = 0;; $#c++) { if ($#c < 3 && $eB) continue; if ($#c >= `1 2`) break; ${l }",
    "for (int late, n = 0; n < 3; $#c = ++n) { if (n == 0 || $eB) late = $eI; $pI += late; ${l }",
    "for (int flag = 0, n = 0; n < 3; $#c = ++n) { if (flag != `0 1`) flag = `2 $eI`; $pI += flag; ${l }",
    "do ${l while (++$#c < `1 2 3`);",
    "do ${l while (++$#c < 3 && $eB);",
};

}  // namespace hone::random::grammar
