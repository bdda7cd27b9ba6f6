"""Hone's own options in the programs that stand in for others, and the faults of glslang that every program mends."""

import os
import re
import shlex
import unittest

from cli_support import GLSLANG_MAJOR, HEAD, ProgramTest, Run, fragment

UNUSED = """layout(binding = 0) uniform U { vec4 u; }; layout(binding = 1) uniform V { vec4 v; };
layout(location = 0) in vec4 unread; layout(location = 1) out vec4 unwritten;
layout(constant_id = 0) const int n = 1; vec4 twice(vec4 x) { return x + x; }"""
INCLUDES = "#version 310 es\n#extension GL_GOOGLE_include_directive : require\n"
COMPILERS = ("hone compile", "hone-glslc", "hone-glslang -V --quiet")


class OwnOptions(ProgramTest):
    STAND_INS = ("hone-glslc a.frag", "hone-glslang -V a.frag", "hone-opt a.spv")

    def setUp(self) -> None:
        super().setUp()
        self.write("a.frag", fragment("twice(u) * float(n)", UNUSED).replace("#version 310 es\n", INCLUDES))
        self.execute("hone-glslc a.frag")

    def with_environment(self, options: str, line: str, status: int = 0) -> Run:
        return self.execute(shlex.join(["env", f"HONE_OPTIONS={options}", *self.command(line)]), status)

    def test_the_command_line_and_the_environment_act_as_in_hone_compile(self) -> None:
        for options in ("--strip-debug", "--specialize 0=5", "--strip-unused-interface --keep-unused-outputs"):
            expected = self.execute(f"hone compile -O0 a.frag {options} -o -").output
            self.assertNotEqual(expected, self.execute("hone compile -O0 a.frag -o -").output)
            for line in self.STAND_INS:
                with self.subTest(f"{line} {options}"):
                    self.assertEqual(self.execute(f"{line} {options} -o -").output, expected)
                    self.assertEqual(self.with_environment(options, f"{line} -o -").output, expected)

    def test_the_environment_has_the_last_word(self) -> None:
        optimized = self.execute("hone compile a.frag -o -").output
        for line in self.STAND_INS:
            self.assertEqual(self.with_environment("\t-O\r\n", f"{line} -O0 -o -").output, optimized)
        self.assertEqual(self.with_environment("--nonsense", "hone compile a.frag -o -").output, optimized)

    def test_a_mistake_in_the_environment_is_named(self) -> None:
        for line in self.STAND_INS:
            for options in ("--nonsense", "-o x", "--lower=nothing", "'open"):
                self.assertIn("HONE_OPTIONS: ", self.with_environment(options, f"{line} -o y", 1).errors)

    @unittest.skipUnless(os.path.exists(os.environ["GLSLC"]) and GLSLANG_MAJOR > 12, "glslc is missing or old")
    def test_stripping_as_glslc_does(self) -> None:
        for flags in ("-O", "-O -fpreserve-bindings"):
            self.execute(f"{os.environ['GLSLC']} {flags} a.frag -o theirs")
            options = "--strip-debug --strip-unused-interface --keep-unused-outputs"
            self.with_environment(options, f"hone-glslc {flags} a.frag -o ours")
            self.assertEqual(self.reflect("ours"), self.reflect("theirs"))

    def test_preserved_bindings_outlast_the_unused_variables(self) -> None:
        line = "hone-opt --remove-unused-interface-variables a.spv -o out"
        self.execute(line)
        self.assertEqual(len(self.reflect("out")["bindings"]), 1)
        self.execute(f"{line} --preserve-bindings")
        self.assertEqual([len(self.reflect("out")[part]) for part in ("bindings", "inputs")], [2, 0])
        self.assertIn("--preserve-interface is not supported", self.execute(f"{line} --preserve-interface", 1).errors)


class DebugInformation(ProgramTest):
    def compile(self, source: str) -> list[str]:
        self.write("a.comp", source)
        texts = []
        for program in COMPILERS:
            self.assertEqual(self.execute(f"{program} -gVS a.comp -o a.spv").errors, "")
            self.execute(f"{os.environ['SPIRV_VAL']} a.spv")
            texts.append(self.disassemble("a.spv"))
            self.assertIn("DebugCompilationUnit", texts[-1])
        return texts

    def test_a_member_is_placed_in_the_file_that_declares_it(self) -> None:
        self.write("lamp.h", "//\n" * 8 + "struct Lamp {\n  vec4 colour;\n};\n")
        source = (
            '#include "lamp.h"\nlayout(binding = 0) buffer B { Lamp lamp; };\nvoid main() { lamp.colour *= 2.0; }\n'
        )
        for text in self.compile(INCLUDES + source):
            if GLSLANG_MAJOR < 16:
                continue  # these describe no included file that has no code
            strings = dict(re.findall(r'(%\w+) = OpString "(.*)"', text))
            files = {id: strings[name] for id, name in re.findall(r"(%\w+) = .* DebugSource (%\w+)", text)}
            places = re.findall(r"DebugType(?:Member|Composite) (%\w+) %\w+ (%\w+) %uint_(\d+)", text)
            found = {strings[name]: (files[file].removeprefix("./"), int(line)) for name, file, line in places}
            self.assertEqual(
                [found[name] for name in ("Lamp", "colour", "lamp")], [("lamp.h", 9), ("lamp.h", 10), ("a.comp", 4)]
            )

    def test_a_constant_computed_from_a_specialization_constant(self) -> None:
        self.compile(
            "#version 310 es\nlayout(constant_id = 1) const int N = 3;\nconst ivec2 V = ivec2(N, N + 1).yx;\n"
            "layout(binding = 0) buffer B { ivec2 o; };\nvoid main() { o = V; }\n"
        )

    @unittest.skipUnless(GLSLANG_MAJOR >= 16, "this glslang has no descriptor heaps")
    def test_a_type_that_glslang_cannot_describe(self) -> None:
        heap = "layout(descriptor_heap) buffer B { int o; } heap[];\nvoid main() { heap[1].o = 1; }\n"
        self.write("a.comp", f"#version 460\n#extension GL_EXT_descriptor_heap : require\n{heap}")
        self.assertEqual(self.execute("hone compile --target-env=vulkan1.3 -gVS a.comp -o a.spv").errors, "")

    def test_positions_outside_the_text(self) -> None:
        self.compile(
            "#version 310 es\n#define BLOCK layout(binding = 0) buffer B { int a_rather_long_name, o; };\nBLOCK\n"
            "#line 500\nvoid main() {\n  int x = o;\n  o = x + 1;\n}\n"
        )


class LongLists(ProgramTest):
    def table(self, length: int, first: int = 0) -> None:
        entries = ",".join(f"{first + i % 7}u" for i in range(length))
        self.write("table.h", f"// generated\nconst uint table[] = uint[](\n{entries});\n")
        self.write(
            "a.comp",
            INCLUDES + '#include "table.h"\nlayout(binding = 0) buffer B { uint o; };\nvoid main() { o = table[o]; }\n',
        )

    def test_the_longest_table_compiles(self) -> None:
        self.table(65532)
        self.execute("hone-glslc a.comp")
        self.assertIn("%uint_65532", self.disassemble("a.spv"))

    def test_a_longer_one_is_named_with_the_limit(self) -> None:
        self.table(65533)
        for program, status in zip(COMPILERS, (1, 1, 2), strict=True):
            self.assertRegex(self.execute(f"{program} a.comp -o a.spv", status).errors, "table.h:2: .*65532 elements")
            self.assertNotIn("a.spv", self.files())


class Causes(ProgramTest):
    def test_an_include_spelled_for_windows(self) -> None:
        self.write("lib/Common/Light.h", "")
        for name, cause in {
            "Common\\Light.h": 'a backslash does not separate folders here; write "Common/Light.h"',
            "common/LIGHT.h": 'the letter case differs; write "Common/Light.h"',
            "common\\light.h": "backslash .*letter case",
            "Common/Dark.h": r"Cannot find or open include file\. ",
        }.items():
            self.write("a.comp", f'{INCLUDES}#include "{name}"\nvoid main() {{}}\n')
            self.assertRegex(self.execute("hone compile -Ilib a.comp -o x", 1).errors, cause)
        self.write("a.comp", f'{INCLUDES}#include "common\\light.h"\nvoid main() {{}}\n')
        self.assertIn("letter case", self.execute("hone-glslang -V -Ilib a.comp", 2).errors)

    def test_a_pasted_character(self) -> None:
        comments = "// \u00a0\n/* \u2212\n */"
        for text, encoding, cause in (
            (f"{HEAD}{comments} void\u00a0main() {{}}\n", "utf-8", r"a.frag:5:.*no-break space \(U\+00A0\)"),
            (f"{HEAD}void\u00a0main() {{}}\n", "latin-1", "a.frag:3:.*no-break space"),
            (fragment("1.0 \u2212 2.0"), "utf-16", "a.frag:5:.*minus sign"),
            ("#version\u00a0310 es\nvoid main() {}\n", "utf-8", "a.frag:1:.*no-break space"),
        ):
            self.write("a.frag", text.encode(encoding))
            for program in COMPILERS:
                self.assertRegex(self.execute(f"{program} a.frag -o x", None).errors, cause)
        self.write("a.frag", f"{HEAD}{comments} void main() {{ x; }}\n")
        self.assertNotIn("U+", self.execute("hone compile a.frag -o x", 1).errors)
        self.write("a.spvasm", "OpCapability\u00a0Shader\n")
        self.assertIn("no-break space", self.execute("hone compile a.spvasm -o x", 1).errors)
        self.assertIn("no-break space", self.execute("hone compile '-O\u00a0a.frag' -o x", 2).errors)

    def test_an_array_named_by_a_keyword(self) -> None:
        for name in ("default", "class"):
            self.assertIn("keyword", self.execute(f"hone compile a.frag --vn {name} -o x", 2).errors)

    def test_flags_of_glslang(self) -> None:
        for flags in ("-V", "-S frag", "--target-env spirv1.3", "--depfile x.d", "-Od", "--amb", "-e main", "-G"):
            self.assertIn("hone-glslang", self.execute(f"hone compile {flags} a.frag -o x", 2).errors)
        self.assertIn("hone-glslang", self.execute("hone-glslc -V a.frag", 1).errors)
        self.assertNotIn("glslang", self.execute("hone compile -Z a.frag -o x", 2).errors)


if __name__ == "__main__":
    unittest.main()
