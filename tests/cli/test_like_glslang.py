"""hone-glslang beside the real glslang: for each flag, the same exit status, streams and files."""

import os
import shlex
import unittest
from typing import Any

from cli_support import EMPTY_SHADER, GLSLANG_MAJOR, HEAD, ProgramTest, fragment

GLSLANG = os.environ["GLSLANG"]

INCLUDES = "#version 310 es\n#extension GL_GOOGLE_include_directive : require\n"
RESOURCES = """uniform sampler2D combined; uniform mediump texture2D picture; uniform mediump sampler filtering;
uniform U { vec2 u; }; layout(set = 1) buffer B { vec4 b; }; layout(r32f) uniform highp image2D image;
in vec2 uv;"""
USES = "texture(combined, uv) + texture(sampler2D(picture, filtering), u) + b + imageLoad(image, ivec2(0))"
UNUSED = """layout(binding = 0) uniform U { vec4 u; }; layout(binding = 1) uniform V { vec4 v; };
layout(location = 0) in vec4 unread; layout(location = 1) out vec4 unwritten; layout(constant_id = 0) const int n = 1;
vec4 twice(vec4 x) { return x + x; }"""

INPUTS = {
    "a.vert": HEAD + "layout(location = 0) in vec4 p;\nlayout(location = 0) out vec4 q;\n"
    "void spare() {}\nvoid main() { gl_Position = q = max(p, 0.5); }\n",
    "b.frag": fragment("q", "layout(location = 0) in vec4 q;"),
    "mismatch.frag": fragment("q, q", "layout(location = 0) in vec2 q;"),
    "lonely.frag": fragment("r", "layout(location = 5) in vec4 r;"),
    "macro.frag": fragment("VALUE", "#ifndef VALUE\n#define VALUE 1\n#endif"),
    "calls.frag": fragment("half_of(3.0)", "float half_of(float x);"),
    "called.frag": HEAD + "float half_of(float x) { return x * 0.5; }\n",
    "sub/nested.comp": INCLUDES + '#include "deep/a.h"\n#include "lib.h"\nvoid main() { int x = A + LIB; }\n',
    "sub/deep/a.h": '#pragma once\n#include "beside main.h"\n',
    "sub/beside main.h": "#define A 1\n",
    "sub/windows.comp": INCLUDES + '#include "deep\\a.h"\nvoid main() {}\n',
    "system.comp": INCLUDES + "#include <lib.h>\nvoid main() { int x = LIB; }\n",
    "lib/lib.h": "#define LIB 2\n",
    "other/lib.h": "#define LIB 3\n",
    "plain.glsl": EMPTY_SHADER,
    "c.comp.glsl": EMPTY_SHADER,
    "auto.frag": fragment(USES, RESOURCES),
    "unused.frag": fragment("twice(u)", UNUSED),
    "loose.frag": fragment("tint, atomicCounter(n)", "uniform vec3 tint; layout(binding = 0) uniform atomic_uint n;"),
    "packed.frag": fragment("b, a", "layout(binding = 0) uniform U { float a; vec3 b; };"),
    "limit.frag": fragment("gl_MaxDrawBuffers, gl_MaxVertexAttribs, 0, 0"),
    "discards.frag": HEAD + "void main() { discard; }\n",
    "warns.frag": HEAD + "#extension GL_made_up : enable\nvoid main() {}\n",
    "fails.frag": HEAD + "void main() { x = 1; y = 2; }\n",
    "empty.frag": "",
}

AUTO = "-V auto.frag --amb --aml"

COMMANDS = f"""
-V a.vert
-V100 a.vert -o x
-V200 a.vert
--client vulkan100 c.comp.glsl --quiet
--target-env vulkan1.1 a.vert
--target-env vulkan1.3 --target-env spirv1.4 a.vert
--target-env spirv1.3 -V a.vert
--target-env vulkan1.3 --TARGET-ENV vulkan1.2 -V a.vert
--target-env spirv1.3 a.vert
-V -S comp plain.glsl
-V --stdin -S vert
-V --stdin
-V a.vert -e start --source-entrypoint main
-V a.vert --sep main -e start -g
-V a.vert --sep main
-V a.vert -e start
-V macro.frag -DVALUE=2 -g
-V macro.frag --define-macro VALUE=2 -UVALUE
-V macro.frag -DVALUE=2 -DVALUE=3
-V sub/nested.comp -Ilib --depfile x.d -o 'a b.spv'
-V sub/windows.comp
-V sub/nested.comp --depfile x.d
-E sub/nested.comp -Ilib -DX
-E sub/nested.comp
-E -V a.vert
-V a.vert -x
-V a.vert --vn code -o a.h
-V a.vert -g --target-env vulkan1.1
-V a.vert -g0 -g
-V a.vert -Os -Od
-V a.vert -O3
-H a.vert
-V a.vert --spirv-val -ux:3 --uniform-base 2 -fhlsl_functionality1 --hlsl-dx9-compatible
-E empty.frag -d
-V loose.frag
-V -R loose.frag
-V -R loose.frag --sdub Globals 2 3 --sacb Counters 4 --sbs Globals buffer
-V a.vert b.frag --depfile x.d
-V b.frag a.vert -l
-V a.vert mismatch.frag
-l a.vert mismatch.frag
-l a.vert b.frag -q --reflect-intermediate-io --reflect-all-io-variables
-V calls.frag
-V calls.frag called.frag
a.vert
fails.frag a.vert
a.vert -o x
-V limit.frag
-c
-dumpversion
-V auto.frag
{AUTO}
{AUTO} --auto-sampled-textures --nsf --rsb 3
{AUTO} --sub 10 --sbb frag 20 --sib vert 30 -g
{AUTO} --shift-texture-binding 10 --ssb 20 --shift-image-bindings 30 --suavb 40 --scb 50
{AUTO} --shift-ssbo-binding 10 0 20 1 --rsb frag 2
-V packed.frag --hlsl-offsets
-V a.vert --nan-clamp --invert-y --keep-uncalled -i
-V a.vert --glsl-version 320es
-V warns.frag
-V warns.frag -w
-V warns.frag -s
-V fails.frag
-V fails.frag -C --enhanced-msgs -r
-V empty.frag
-V a.vert --nonsense
-V a.vert -o
"""

NEWER_COMMANDS = f"""
--target-env vulkan1.4 a.vert
--target-env vulkan9 a.vert
-V macro.frag '-P#define VALUE 4' -t
a.vert -DX
-V system.comp -Iother -Ilib
-V a.vert --spirv-dis
-V a.vert -gV
-V a.vert -gVS
-V called.frag --no-link
-V a.vert lonely.frag --validate-io
-V a.vert lonely.frag --lto
-V fails.frag --error-column --absolute-path
--target-env vulkan1.3 discards.frag --discard-is-terminate
{AUTO} --scsb 7 --sab 8 --bindings-per-resource-type --relax-set-binding-limits
"""

OPTIMIZING_COMMANDS = ["-V unused.frag -Os", "-V unused.frag -g0", "-V unused.frag -g -g0 -Os"]


class LikeGlslang(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        for name, text in INPUTS.items():
            self.write(name, text)

    def outcome(self, program: str, arguments: str) -> dict[str, Any]:
        run = self.execute(f"{shlex.quote(program)} {arguments}", None, INPUTS["a.vert"].encode())
        outcome: dict[str, Any] = {name: self.read(name) for name in self.files() - set(INPUTS)}
        for name in outcome:
            (self.folder / name).unlink()
        streams = [run.text, run.errors.replace(f"{program}: Error: ", "Error: ")]
        # Older versions print their logs to standard output.
        outcome["streams"] = streams if GLSLANG_MAJOR >= 16 else sorted("".join(streams).splitlines())
        return outcome | {"exit status": run.status}

    @unittest.skipUnless(os.path.exists(GLSLANG), "glslang is not installed")
    def test_each_flag(self) -> None:
        for arguments in (COMMANDS + (NEWER_COMMANDS if GLSLANG_MAJOR >= 16 else "")).split("\n"):
            if arguments:
                with self.subTest(arguments):
                    self.assertEqual(self.outcome("hone-glslang", arguments), self.outcome(GLSLANG, arguments))

    @unittest.skipUnless(os.path.exists(GLSLANG) and GLSLANG_MAJOR >= 16, "older versions optimize otherwise")
    def test_optimizing_leaves_the_same_interface(self) -> None:
        for arguments in (*OPTIMIZING_COMMANDS, "-V unused.frag -O"):
            results = []
            for program in ("hone-glslang", GLSLANG):
                self.execute(f"{program} {arguments}")
                text = self.disassemble("frag.spv")
                results.append((self.reflect("frag.spv"), "OpFunctionCall" in text, "OpName" in text))
            self.assertEqual(results[0], results[1], arguments)

    @unittest.skipUnless(os.path.exists(GLSLANG), "glslang is not installed")
    def test_a_file_of_limits(self) -> None:
        limits = self.execute("hone-glslang -c").text + "MaxDrawBuffers 3\nMaxNonsense 1\nMaxVertexAttribs many\n"
        outcomes = []
        for program in ("hone-glslang", GLSLANG):
            self.write("a.conf", limits)
            outcomes.append(self.outcome(program, "-V limit.frag a.conf"))
        self.assertEqual(outcomes[0], outcomes[1])
        self.assertNotEqual(outcomes[0]["frag.spv"], self.outcome("hone-glslang", "-V limit.frag")["frag.spv"])

    def test_optimizing(self) -> None:
        for flags, calls in {"": True, "-O": False, "-Os": False, "-Od -O": True}.items():
            self.assertEqual(
                "OpFunctionCall" in self.execute(f"hone-glslang -V unused.frag --spirv-dis {flags}").text, calls
            )

    @unittest.skipUnless(os.path.exists(GLSLANG), "glslang is not installed")
    def test_the_version_can_be_read_as_that_of_glslang(self) -> None:
        ours, theirs = (self.execute(f"{program} --version").text for program in ("hone-glslang", GLSLANG))
        self.assertEqual(ours.split(":")[:3], theirs.split(":")[:3])

    def test_what_cannot_be_done_names_its_cause_and_writes_nothing(self) -> None:
        for arguments, cause in {
            "-G a.vert": "OpenGL",
            "--target-env opengl a.vert": "OpenGL",
            "-V -D a.vert": "HLSL",
            "-V plain.glsl": "cannot tell the stage",
            "-V missing.vert": "unable to open input file.*missing.vert",
            "-V a.vert -I lib": "must immediately follow",
            "-V a.vert --vn float": "keyword",
            "-V a.vert -o ./a.vert": "would be overwritten",
            "-V sub/nested.comp -Ilib -o lib/lib.h": "would be overwritten",
            "-V a.vert -o x --depfile ./x": "would both be",
            "-V a.vert -o no/x --depfile x.d": "cannot write 'no/x'",
            "-V a.vert --sub frag": "too few arguments",
        }.items():
            with self.subTest(arguments):
                self.assertRegex(self.execute(f"hone-glslang {arguments}", 1).errors, cause)
                self.assertEqual({name: self.read(name).decode() for name in self.files()}, INPUTS)

    def test_files_as_people_save_them(self) -> None:
        expected = self.execute("hone-glslang -V a.vert -o -").output
        for encoding in ("utf-8-sig", "utf-16"):
            self.write("a.vert", INPUTS["a.vert"].replace("\n", "\r\n").encode(encoding))
            self.assertEqual(self.execute("hone-glslang -V a.vert -o -").output, expected)

    def test_each_way_to_reach_glslang_gives_the_same(self) -> None:
        line = "-V sub/nested.comp a.vert -Ilib -g --depfile x.d"
        without_resident = self.outcome("env", f"HONE_RESIDENT=off {self.command('hone-glslang')[0]} {line}")
        self.assertEqual(without_resident, self.outcome("hone-glslang", line))
        self.assertEqual(set(without_resident), {"comp.spv", "vert.spv", "x.d", "streams", "exit status"})


if __name__ == "__main__":
    unittest.main()
