"""hone-glslc beside the real glslc: for each flag, the same exit status, files and interface."""

import os
import re
import shlex
import unittest
from typing import Any

from cli_support import EMPTY_SHADER, GLSLANG_MAJOR, HEAD, ProgramTest, assembly, fragment

GLSLC = os.environ["GLSLC"]

RESOURCES = """uniform sampler2D combined; uniform mediump texture2D picture; uniform mediump sampler filtering;
uniform U { vec2 u; }; buffer B { vec4 b; }; layout(r32f) uniform highp image2D image;
in vec2 uv;"""
USES = "texture(combined, uv) + texture(sampler2D(picture, filtering), u) + b + imageLoad(image, ivec2(0))"
AUTO = "-fauto-bind-uniforms -fauto-map-locations"

INPUTS = {
    "a.vert": HEAD + "layout(location = 1) in vec4 p;\nvoid main() { gl_Position = max(p, 0.5); }\n",
    "sub/b.frag": fragment("p", '#include "b.h"\n#include <c.h>\nlayout(location = PLACE) in vec4 p;'),
    "sub/b.h": "#ifndef PLACE\n#define PLACE 3\n#endif\n",
    "lib/c.h": "",
    "plain.glsl": EMPTY_SHADER,
    "pragma.glsl": "#version 310 es\n#pragma shader_stage(compute)\nvoid main() {}\n",
    "auto.frag": fragment(USES, RESOURCES),
    "packed.frag": fragment("b, a", "layout(binding = 0) uniform U { float a; vec3 b; };"),
    "limit.frag": fragment("p", "layout(location = gl_MaxDrawBuffers) in vec4 p;"),
    "warns.frag": HEAD + "#extension GL_made_up : enable\nvoid main() {}\n",
    "fails.frag": HEAD + "#extension GL_made_up : require\nvoid main() {}\n",
    "text.spvasm": assembly(),
}

ID_BOUNDS = "\n".join(f"a.vert -fmax-id-bound={rest}" for rest in ("4", "4 -O", "5000000 -O", "many"))

COMMANDS = f"""
a.vert
a.vert -o x
a.vert -ox
a.vert -o -
-fshader-stage=vert -
-fshader-stage=vertex -c -
-
-c a.vert sub/b.frag -Ilib pragma.glsl text.spvasm
-S a.vert pragma.glsl text.spvasm
-E a.vert plain.glsl
-E sub/b.frag -Ilib -DPLACE=2 -o x.txt
a.vert pragma.glsl
-c a.vert pragma.glsl -o x
-O a.vert
-Os a.vert
-O -O0 a.vert
-O2 a.vert
-g a.vert
warns.frag
warns.frag -w
warns.frag -Werror
warns.frag -w -Werror
-c fails.frag a.vert
sub/b.frag
sub/b.frag -I lib -DPLACE=5
sub/b.frag -Ilib -DPLACE=5 -DPLACE=6
sub/b.frag -Ilib -DPLACE
a.vert -DGL_X
a.vert -std=320es
a.vert -std=999
a.vert --target-env=vulkan
a.vert --target-env=vulkan1.1
a.vert --target-env=vulkan1.3
a.vert --target-env=vulkan1.9
a.vert --target-env=vulkan1.1 --target-spv=spv1.4
a.vert --target-spv=spv1.3
-c a.vert -fshader-stage=fragment plain.glsl -fshader-stage=comp
-fshader-stage=frag pragma.glsl
-fshader-stage=nope a.vert
plain.glsl
a.vert -fentry-point=other
-x glsl a.vert
-M sub/b.frag -Ilib
-MM -c a.vert pragma.glsl
-M a.vert -o x.txt -MT target
-MD sub/b.frag -Ilib
-MD -S a.vert
-MD a.vert -o sub/x -MF y.d -MT 'a b'
-MF y.d a.vert
-M -MD a.vert
a.vert -mfmt=c
a.vert -mfmt=num -c
a.vert -mfmt=bin
a.vert -mfmt=c -S
limit.frag '-flimit=MaxDrawBuffers 3'
limit.frag -flimit=Nope
limit.frag
auto.frag
auto.frag {AUTO}
auto.frag {AUTO} -fauto-combined-image-sampler
auto.frag {AUTO} -fubo-binding-base 10 -fssbo-binding-base frag 20 -fimage-binding-base vert 30
auto.frag {AUTO} -ftexture-binding-base 10 -fsampler-binding-base 20 -fimage-binding-base 30 -fuav-binding-base 40
packed.frag -fhlsl-offsets --target-env=vulkan1.1
a.vert -fnan-clamp -finvert-y
a.vert {"-fpreserve-bindings" if GLSLANG_MAJOR > 12 else ""}
{ID_BOUNDS if GLSLANG_MAJOR > 12 else "a.vert"}
missing.vert
a.vert -Wall
a.vert -o
"""


def without_names(value: object) -> object:
    if isinstance(value, dict):
        return {key: without_names(item) for key, item in value.items() if key not in ("name", "type_name")}
    return [without_names(item) for item in value] if isinstance(value, list) else value


class LikeGlslc(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        for name, text in INPUTS.items():
            self.write(name, text)

    def describe(self, content: bytes, flags: list[str]) -> object:
        """A module is compared by interface, and by its code where both tools leave that as glslang made it."""
        form = "c" if content.startswith(b"{0x") else "num" if content.startswith(b"0x") else content[:1]
        if isinstance(form, str):
            content = b"".join(int(word, 16).to_bytes(4, "little") for word in re.findall(rb"0x\w+", content))
        if not content.startswith((b"\x03\x02", b"; SPIR-V")):
            words = content.decode().split()
            return sorted(words) if any(flag.startswith("-M") for flag in flags) else words
        self.write("module", content)
        interface = self.reflect("module")
        code = self.execute("hone compile -O0 -S module -o -").text.splitlines()
        (self.folder / "module").unlink()
        if {"-O", "-Os", "-g"}.isdisjoint(flags):
            return form, interface, [line for line in code if not line.startswith("; Generator")]
        return form, without_names(interface), code[1]

    def outcome(self, program: str, arguments: str) -> dict[str, Any]:
        run = self.execute(f"{shlex.quote(program)} {arguments}", None, INPUTS["a.vert"].encode())
        contents = {name: self.read(name) for name in self.files() - set(INPUTS)}
        for name in contents:
            (self.folder / name).unlink()
        outcome = {name: self.describe(content, arguments.split()) for name, content in contents.items()}
        places = re.findall(r"^\S+:\d+: (?:warning|error): .*", run.errors, re.MULTILINE)
        return outcome | {
            "exit status": run.status,
            "standard output": self.describe(run.output, arguments.split()),
            "is silent": not run.errors,
            "messages": [message.strip() for message in places],
        }

    @unittest.skipUnless(os.path.exists(GLSLC), "glslc is not installed")
    def test_each_flag(self) -> None:
        for arguments in COMMANDS.strip().splitlines():
            with self.subTest(arguments):
                self.assertEqual(self.outcome("hone-glslc", arguments), self.outcome(GLSLC, arguments))

    def test_levels_and_debug_information_change_the_code(self) -> None:
        self.write("call.frag", fragment("half_of(gl_FragCoord.x)", "float half_of(float x) { return x * 0.5; }"))
        for flag, marks in {"": (True, False), "-O": (False, False), "-Os": (False, False), "-g": (True, True)}.items():
            text = self.execute(f"hone-glslc {flag} -S call.frag -o -").text
            self.assertEqual(("OpFunctionCall" in text, "OpLine" in text), marks, flag)

    def test_message_form(self) -> None:
        errors = self.execute("hone-glslc fails.frag", 1).errors
        self.assertTrue(errors.startswith("fails.frag:3: error: '#extension' : extension not supported: GL_made_up\n"))
        self.assertTrue(errors.endswith("\n1 error generated.\n"))

    def test_invalid_output_is_an_error_only_where_glslc_checks(self) -> None:
        constants = "%float = OpTypeFloat 32\n%one = OpConstant %uint 1\n%real = OpConstant %float 1"
        self.write("bad.spvasm", assembly("%sum = OpIAdd %uint %one %real", declarations=constants))
        self.assertIn("error: invalid SPIR-V", self.execute("hone-glslc -O bad.spvasm", 1).errors)
        self.assertEqual(self.execute("hone-glslc bad.spvasm").errors, "")
        self.assertIn("OpIAdd", self.disassemble("a.spv"))

    def test_preprocessed_text_compiles_to_the_same_interface(self) -> None:
        self.execute("hone-glslc -E sub/b.frag -Ilib -D PLACE=5 -o whole.frag")
        self.assertEqual(self.reflect("whole.frag"), self.reflect("sub/b.frag -Ilib -DPLACE=5"))

    def test_the_limits_shown_are_those_that_can_be_set(self) -> None:
        self.write("limits", self.execute("hone-glslc --show-limits").output)
        self.assertIn(b"\nMaxDrawBuffers ", self.read("limits"))
        self.execute("hone-glslc -flimit-file limits a.vert")

    @unittest.skipUnless(os.path.exists(GLSLC), "glslc is not installed")
    def test_the_default_limits_are_those_of_glslc(self) -> None:
        ours, theirs = (set(self.execute(f"{name} --show-limits").text.splitlines()) for name in ("hone-glslc", GLSLC))
        self.assertGreater(len(theirs), 80)
        self.assertLessEqual(theirs, ours)

    def test_a_shader_that_needs_the_higher_limits_of_glslang_compiles(self) -> None:
        self.write("wide.frag", fragment("table[20]", "float table[gl_MaxDrawBuffers];"))
        self.assertEqual(self.execute("hone-glslc wide.frag").errors, "")
        self.assertIn("out of range", self.execute("hone-glslc wide.frag '-flimit=MaxDrawBuffers 8'", 1).errors)

    def test_what_is_not_supported_is_an_error(self) -> None:
        for flags in ("-x hlsl", "--target-env=opengl", "-fhlsl-iomap", "-fresource-set-binding t0 1 2"):
            self.assertRegex(self.execute(f"hone-glslc {flags} a.vert", 1).errors, "not supported|Vulkan only")
        self.assertEqual(self.files(), set(INPUTS))


if __name__ == "__main__":
    unittest.main()
