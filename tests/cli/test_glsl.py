"""GLSL as people write and save it: stages, encodings, includes, messages and dependency files."""

import os
import pty
import subprocess
import unittest

from cli_support import EMPTY_SHADER, GLSLANG_MAJOR, HEAD, ProgramTest, fragment


class Files(ProgramTest):
    def test_every_way_of_saving_gives_one_module(self) -> None:
        text = fragment("VALUE", '// naïve 色 😀\n#include "válue.h"\n#define UNUSED \\\n 1')
        self.write("válue.h", "#define VALUE 0.5\r\n".encode("utf-16"))
        variants = {
            "plain.frag": text.encode(),
            "mark.frag": text.encode("utf-8-sig"),
            "windows.frag": text.replace("\n", "\r\n").encode(),
            "old_mac.frag": text.replace("\n", "\r").encode(),
            "little.frag": ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
            "big.frag": ("\ufeff" + text).encode("utf-16-be"),
            "latin.frag": text.replace("naïve 色 😀", "?").encode().replace(b"?", b"\xef"),
            "unended.frag": text.rstrip().encode(),
            "UPPER.FRAG": text.encode(),
            "two.frag.glsl": text.encode(),
            "TWO.Frag.GLSL": text.encode(),
            "色.frag": text.encode(),
        }
        for name, content in variants.items():
            self.write(name, content)
        self.execute(f"hone compile -Werror {' '.join(variants)} --out-dir out")
        for name in variants:
            self.assertEqual(self.read(f"out/{name}.spv"), self.read("out/plain.frag.spv"), name)

    def test_stage_comes_from_flag_then_pragma_then_name(self) -> None:
        self.write("a.vert", EMPTY_SHADER + "#pragma shader_stage( compute )\n")
        self.write("b.vert", EMPTY_SHADER + "#if 0\n#pragma shader_stage(compute)\n#endif\n")
        for arguments, stage in {
            "a.vert -fshader-stage=frag": "fragment",
            "a.vert": "compute",
            "b.vert": "vertex",
        }.items():
            self.assertEqual(self.reflect(arguments)["entry_points"][0]["stage"], stage)

    def test_messages_say_what_to_do(self) -> None:
        hlsl = "float4 main() : SV_Target { return 1; }"
        cases = {
            "a.glsl": (EMPTY_SHADER, "-fshader-stage="),
            "a.hlsl": (hlsl, "dxc -spirv"),
            "a.frag": (hlsl, "dxc -spirv"),
            "a.rgen": ("void main() {}", "#version 450"),
            "a.vert": (EMPTY_SHADER + "#pragma shader_stage(pixel)\n", "one of vert"),
        }
        for name, (text, advice) in cases.items():
            self.write(name, text)
            self.assertIn(advice, self.execute(f"hone compile {name} -o out", 1).errors)


class Includes(ProgramTest):
    def test_search_order(self) -> None:
        self.write("src/a.frag", fragment("A, B, C, 1", '#include "a.h"\n#include <b.h>'))
        self.write("src/a.h", "#define A 2")
        self.write("src/b.h", "#error angle brackets do not look here")
        self.write("first/a.h", "#error the includer's folder comes first")
        self.write("first/b.h", '#define B 3\n#include "c.h"\n')
        self.write("second/b.h", "#error the first folder comes first")
        self.write("second/c.h", "#define C 4\n")
        self.execute("hone compile src/a.frag -Ifirst -I second/ -o out -MD")
        self.assertEqual(self.read("out.d"), b"out: src/a.frag src/a.h first/b.h second/c.h\n")

    def test_pragma_once(self) -> None:
        self.write("lib/once.h", '#pragma once\n#include "cycle.h"\nfloat f() { return 1.0; }\n')
        self.write("lib/cycle.h", '#include "once.h"\n')
        self.write(
            "twice.h", "#if 0\n#pragma once\n#endif\n// #pragma once\nfloat NAME() { return 1.0; }\n#undef NAME\n"
        )
        includes = '#include "lib/once.h"\n#include "lib/../lib/once.h"\n'
        includes += '#define NAME g\n#include "twice.h"\n#define NAME h\n#include "twice.h"\n'
        self.write("a.frag", fragment("f() + g() + h()", includes))
        self.assertEqual(self.execute("hone compile -Werror a.frag -o out").errors, "")
        self.assertEqual(self.execute("hone-glslc -E a.frag").text.count("float f"), 1)

    def test_dependency_files_escape_names(self) -> None:
        self.write("my dir/a#1.frag", fragment("1", '#include "$b.h"'))
        self.write("my dir/$b.h", "")
        self.execute("hone compile 'my dir/a#1.frag' -o 'o:1' -MD -MF rules")
        self.assertEqual(self.read("rules").decode(), "o\\:1: my\\ dir/a\\#1.frag my\\ dir/$$b.h\n")
        for name in ("line\nbreak.frag", "a;command.frag", "a|b.frag", "a\\"):
            self.write(name, EMPTY_SHADER)
            for program in ("hone compile --reflect out.json", "hone-glslc"):
                errors = self.execute(f"{program} -fshader-stage=frag '{name}' -o out -MD", 1).errors
                self.assertIn("a dependency file cannot name", errors)
        self.assertEqual(self.files() & {"out", "out.d", "out.json"}, set())


class Messages(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("a.frag", HEAD + '#include "outer.h"\nvoid main() {}\n')
        self.write("outer.h", '// first\n#include "in:ner.h"\n')
        self.write("in:ner.h", "float f() {\n\treturn /* é */ missing;\n}\n")

    def test_source_line_and_include_chain(self) -> None:
        errors = self.execute("hone compile a.frag -o out", 1).errors
        self.assertRegex(errors, r"^in:ner.h:2(:\d+)?: error: 'missing' : undeclared identifier\n")
        self.assertIn("    2 | \treturn /* é */ missing;\n", errors)
        self.assertIn("  included from outer.h:2\n  included from a.frag:3\n", errors)
        self.assertNotIn("\x1b", errors)

    @unittest.skipIf(GLSLANG_MAJOR < 15, "this glslang reports no columns")
    def test_caret(self) -> None:
        self.assertIn("\n      | \t               ^\n", self.execute("hone compile a.frag -o out", 1).errors)

    def test_colour_and_progress_on_a_terminal(self) -> None:
        self.write("b\a.frag", EMPTY_SHADER)
        ours, theirs = pty.openpty()
        command = self.command("hone compile -j1 b\a.frag a.frag --out-dir out")
        subprocess.run(command, cwd=self.folder, stderr=theirs, env={"TERM": "xterm"}, check=False)
        os.write(theirs, b"END")
        shown = b""
        while not shown.endswith(b"END"):
            shown += os.read(ours, 4096)
        os.close(ours)
        os.close(theirs)
        self.assertIn(b"[1/2] out/b?.frag.spv", shown)
        self.assertIn(b"\x1b[1;31merror:", shown)

    def test_warnings(self) -> None:
        self.write("w.frag", HEAD + "#extension GL_made_up : enable\nvoid main() {}\n")
        self.assertIn("warning: '#extension'", self.execute("hone compile w.frag -o out").errors)
        self.assertEqual(self.execute("hone compile -w w.frag -o out").errors, "")
        self.assertIn("error: '#extension'", self.execute("hone compile -Werror w.frag -o out", 1).errors)


if __name__ == "__main__":
    unittest.main()
