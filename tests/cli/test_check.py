"""`hone check`: it finds what differs, and raises no alarm over what Vulkan leaves open."""

import json
import shlex
import unittest
from typing import Any

from cli_support import ProgramTest, Run

HEAD = "#version 450\n#extension GL_EXT_buffer_reference : require\n"
BUFFERS = """layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { float x[]; };
layout(binding = 1) buffer Reals { float y[]; };
layout(binding = 2) buffer Integers { uint n[]; };
layout(push_constant) uniform Push { uint count; };
"""
ADDRESSES = """layout(local_size_x = 4) in;
layout(buffer_reference) buffer Table { uint n[]; };
layout(push_constant) uniform Push { Table from, to; };
"""
IMAGES = """layout(binding = 0) uniform samplerCube sky;
layout(binding = 1) uniform sampler2DArrayShadow shadows;
layout(binding = 2, input_attachment_index = 1) uniform subpassInput behind;
layout(binding = 3) uniform sampler2DMS samples;
layout(location = 1) in vec4 v;
layout(location = 0) out vec4 colour;
"""
SHUFFLES = "#extension GL_KHR_shader_subgroup_shuffle : require\n"
MATRICES = """#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint M = 3;
layout(constant_id = 2) const uint N = 3;
layout(constant_id = 3) const uint K = 3;
layout(constant_id = 4) const uint SUBGROUP_SIZE = 1;
layout(binding = 0) readonly buffer In { float16_t x[]; };
layout(binding = 1) buffer Out { float y[]; };
layout(push_constant) uniform Push { uint stride; };
void main() {
  coopmat<float16_t, gl_ScopeSubgroup, M, K, gl_MatrixUseA> a;
  coopmat<float16_t, gl_ScopeSubgroup, K, N, gl_MatrixUseB> b;
  coopMatLoad(a, x, 0, stride, gl_CooperativeMatrixLayoutRowMajor);
  coopMatLoad(b, x, 64, stride, gl_CooperativeMatrixLayoutColumnMajor);
  uint at = (gl_WorkGroupID.x + 16 * gl_WorkGroupID.y + 32 * gl_WorkGroupID.z) * M * N;
  coopMatStore(coopMatMulAdd(a, b, coopmat<float, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>(@)),
               y, at, N, gl_CooperativeMatrixLayoutRowMajor);
}
"""
MODF = """OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %Block BufferBlock
OpMemberDecorate %Block 0 Offset 0
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
%void = OpTypeVoid
%Main = OpTypeFunction %void
%float = OpTypeFloat 32
%int = OpTypeInt 32 1
%Block = OpTypeStruct %float
%BlockPointer = OpTypePointer Uniform %Block
%FloatPointer = OpTypePointer Uniform %float
%buffer = OpVariable %BlockPointer Uniform
%zero = OpConstant %int 0
%number = OpConstant %float @
%main = OpFunction %void None %Main
%entry = OpLabel
%whole = OpAccessChain %FloatPointer %buffer %zero
%fraction = OpExtInst %float %glsl Modf %number %whole
OpReturn
OpFunctionEnd
"""
VERTEX = "layout(location = 0) in mat2 m;\nlayout(location = 2) out ivec2 pair;\n"


def compute(body: str, declarations: str = "") -> str:
    return f"{HEAD}{BUFFERS}{declarations}\nvoid main() {{ uint i = gl_GlobalInvocationID.x; {body} }}\n"


class Check(ProgramTest):
    def check(self, arguments: str, status: int) -> tuple[Run, dict[str, dict[str, Any]]]:
        run = self.execute(f"hone check -j1 --json report.json {arguments}", None)
        self.assertEqual(run.status, status, run.text + run.errors)
        return run, {test["path"].split("/")[-1]: test for test in json.loads(self.read("report.json"))["tests"]}

    def write_pairs(self, pairs: dict[str, tuple[str, str, str]]) -> None:
        """Each shader has one word in old/ and another in new/."""
        for name, (text, old, new) in pairs.items():
            self.write(f"old/{name}", text.replace("@", old))
            self.write(f"new/{name}", text.replace("@", new))

    def test_each_kind_of_difference_is_found_and_reproduced(self) -> None:
        texel = (
            "texture(sky, v.xyz).x + texture(shadows, v) + subpassLoad(behind).x + texelFetch(samples, ivec2(1), 2).x"
        )
        pairs = {
            "integer.comp": (compute("n[i] = i * 3 + (count == 777 ? @ : 0);"), "1", "2"),
            "float.comp": (compute("y[i] = sqrt(x[i]) * @;"), "3.0", "3.003"),
            "constant.comp": (
                compute("n[i] = on ? @ : 5;", "layout(constant_id = 3) const bool on = false;"),
                "1",
                "2",
            ),
            "address.comp": (
                HEAD + ADDRESSES + "void main() { uint i = gl_GlobalInvocationID.x; to.n[i] = from.n[i] @ 9; }",
                "+",
                "-",
            ),
            "images.frag": (HEAD + IMAGES + f"void main() {{ colour = vec4(v.x, {texel} * @, 0, 1); }}", "1", "2"),
            "outputs.vert": (
                HEAD + VERTEX + "void main() { gl_Position = vec4(99); pair = ivec2(7, m[1].@ * 9); }",
                "x",
                "y",
            ),
        }
        self.write_pairs(pairs)
        run, tests = self.check("old --against new --junit report.xml", 1)
        self.assertTrue(run.text.endswith("\n0 passed, 6 failed, 0 skipped\n"), run.text)
        self.assertIn("set 0, binding 2: at byte 0: expected 1, actual 2", tests["integer.comp"]["message"])
        self.assertIn("output 0: at pixel (0, 0), channel G: expected ", tests["images.frag"]["message"])
        self.assertIn("location 2, component 1", tests["outputs.vert"]["message"])
        self.assertTrue(self.read(tests["images.frag"]["difference_image"]).startswith(b"\x89PNG"))
        self.assertEqual(self.read("report.xml").count(b'<failure type="other"'), 6)

        # Each script misses its expectation, and meets it with the original in the new module's place.
        self.assertEqual(self.execute("hone test -j1 --native hone-failures", 1).text.count(": expected "), 6)
        for name in set(pairs) - {"outputs.vert"}:
            head, rest = self.read(tests[name]["script"]).decode().split("SPIRV-ASM", 1)
            self.write(
                f"mended/{name}.amber",
                f"{head}GLSL\n{self.read(f'old/{name}').decode()}\nEND{rest.split(chr(10) + 'END', 1)[1]}",
            )
        self.assertIn("\n5 passed, 0 failed", self.execute("hone test -j1 --native mended").text)

    def test_what_vulkan_leaves_open_is_no_difference(self) -> None:
        self.write_pairs(
            {
                "cancels.comp": (compute("y[i] = @;"), "(x[i] + 100.0) - 100.0", "x[i]"),
                "chaos.comp": (compute("y[i] = fract(sin(@) * 43758.5);"), "x[i] * 0.3 * 77.0", "x[i] * 23.100002"),
                "domain.comp": (compute("y[i] = @;"), "pow(x[i], 1.0 + 0.0 * count)", "x[i] < 0 ? 5.0 : x[i]"),
                "shift.comp": (compute("n[i] = i < 32 ? 1 << i : @;"), "1 << i", "0"),
                "idle.comp": (
                    compute("n[i] = i < 2 ? @ : 1;").replace("layout(local", SHUFFLES + "layout(local"),
                    "subgroupShuffleXor(count, 4)",
                    "count + 7",
                ),
                "zero.comp": (compute("y[i] = x[i]; n[i] = i < 2 ? floatBitsToUint(@) : 1;"), "0.0 * float(i)", "-0.0"),
            }
        )
        _, tests = self.check("old --against new --target-env=vulkan1.1", 0)
        self.assertEqual({name for name, test in tests.items() if test["result"] != "passed"} - {"chaos.comp"}, set())

    def test_no_verdict_without_grounds(self) -> None:
        shaders = {
            "race.comp": (compute("n[0] = i;"), "the order of its invocations"),
            "reads.comp": (compute("n[i + 1] = n[i] + 1;"), "the order of its invocations"),
            "append.comp": (compute("y[atomicAdd(n[0], 1) % 999] = i;"), "the order of its invocations"),
            "local.comp": (compute("uint a[2]; a[0] = 1; n[i] = a[i & 1];"), "never initialized"),
            "shared.comp": (compute("n[i] = s[3];", "shared uint s[64];"), "never initialized"),
            "silent.comp": (compute(""), "writes nothing"),
            "endless.comp": (compute("while (i != 1u << 31) i ^= count & 1; n[0] = i;"), "loops do not end"),
            "outside.comp": (compute("n[i + 4000000] = 1;"), "out of bounds"),
            "nan.comp": (compute("y[i] = sqrt(-1.0 - abs(x[i]));"), "undefined, infinite or NaN"),
            "other.geom": (
                HEAD + "layout(points) in; layout(points, max_vertices = 1) out; void main() {}",
                "no compute",
            ),
        }
        for name, (text, _) in shaders.items():
            self.write(f"in/{name}", text)
        run, tests = self.check("in", 0)
        self.assertTrue(run.text.endswith("\n0 passed, 0 failed, 10 skipped\n"), run.text)
        for name, (_, reason) in shaders.items():
            self.assertIn(reason, tests[name]["message"], name)

    def test_hone_passes_with_its_options(self) -> None:
        wide = "#extension GL_EXT_shader_explicit_arithmetic_types : require\nlayout(local"
        text = compute(
            "if (count == SPECIAL) n[i] = uint((uint64_t(i) << 40) / k >> 9); else if (i > 9999) n[0] = 1;",
            "layout(constant_id = 1) const uint k = 3;",
        )
        self.write("a.comp", text.replace("layout(local", wide))
        _, tests = self.check(
            "a.comp -DSPECIAL=5000 --target-env=vulkan1.2 -Os --lower=int64 --specialize 1=7 --specialize 8=1", 0
        )
        self.assertEqual(
            (tests["a.comp"]["result"], tests["a.comp"]["blocks"] - tests["a.comp"]["blocks_run"]), ("passed", 1)
        )

    def test_integers_that_become_addresses(self) -> None:
        text = """#extension GL_ARB_gpu_shader_int64 : require
#extension GL_EXT_shader_16bit_storage : require
layout(buffer_reference, buffer_reference_align = 2) buffer Half { float16_t value; };
layout(push_constant) uniform Push { uint64_t start; };
void main() { Half(start + 2 * gl_WorkGroupID.x).value = float16_t(@ * gl_WorkGroupID.x); }"""
        self.write_pairs({"a.comp": (HEAD + text, "1.5", "2.5")})
        _, tests = self.check("old --against new", 1)
        self.assertRegex(tests["a.comp"]["message"], "behind addresses: .* expected 1.5 within .*, actual 2.5 ")

    def test_a_result_that_comes_through_a_pointer(self) -> None:
        self.write_pairs({"same.spvasm": (MODF, "2.5", "2.5"), "whole.spvasm": (MODF, "2.5", "3.5")})
        _, tests = self.check("old --against new", 1)
        self.assertEqual(tests["same.spvasm"]["result"], "passed")
        self.assertRegex(tests["whole.spvasm"]["message"], "at byte 0: expected 2 .*actual 3")

    def test_constants_that_programs_take_from_the_device(self) -> None:
        body = "if (WARP == gl_SubgroupSize && gl_NumSubgroups == 2) n[i] = subgroupShuffleXor(i, 1) + @;"
        sizes = "layout(constant_id = 1) const uint WARP = 3;\nlayout(constant_id = 0) const uint THREADS = 6;"
        text = compute(body, sizes).replace("layout(local_size_x = 16", SHUFFLES + "layout(local_size_x_id = 0")
        self.write_pairs({"a.comp": (text, "1", "2")})
        _, tests = self.check("old --against new --target-env=vulkan1.1", 1)
        self.assertIn("at byte 0: expected 2, actual 3", tests["a.comp"]["message"])

    def test_cooperative_matrices(self) -> None:
        self.write("probe.comp", MATRICES.replace("@", "1"))
        self.execute("hone check -j1 --json report.json --target-env=vulkan1.1 probe.comp", None)
        (probe,) = json.loads(self.read("report.json"))["tests"]
        if any(lack in probe.get("message", "") for lack in ("GL_KHR_cooperative_matrix", "SPIR-V ")):
            self.skipTest(probe["message"])
        self.assertEqual(probe["result"], "passed", probe)
        self.write_pairs(
            {
                "wrong.comp": (MATRICES, "1", "2"),
                "outside.comp": (MATRICES.replace("at, N,", "at, 16384,"), "1", "2"),
                "shape.comp": (MATRICES.replace("layout(constant_id = 1) ", ""), "1", "2"),
            }
        )
        _, tests = self.check("old --against new --target-env=vulkan1.1", 1)
        self.assertIn("set 0, binding 1: at byte 0: expected", tests["wrong.comp"]["message"])
        self.assertIn("out of bounds", tests["outside.comp"]["message"])
        self.assertIn("cooperative matrices of 3 by ", tests["shape.comp"]["message"])

    def test_bad_input(self) -> None:
        self.write("a.comp", compute("n[i] = missing;"))
        self.write("b.comp", compute(""))
        run, tests = self.check("a.comp", 1)
        self.assertEqual(tests["a.comp"]["fault"], "input")
        self.assertIn("a.comp:9: 'missing'", run.text)
        for arguments in ("", "a.comp b.comp --against b.comp", "a.comp --against b.comp -Os"):
            self.execute(shlex.join(["hone", "check", *arguments.split()]), 2)


if __name__ == "__main__":
    unittest.main()
