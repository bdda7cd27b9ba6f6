"""The compile programs and `hone report`, with what Windows does differently."""

import json
import os
import pty
import re
import subprocess
import time
import unittest
from pathlib import Path
from unittest import mock

from cli_support import BIN, EMPTY_SHADER, HEAD, fragment
from wine_support import WindowsTest, windows_path

MAGIC = b"\x03\x02\x23\x07"
NAME = "光 Ж😀"


class Paths(WindowsTest):
    def test_every_program_takes_unicode(self) -> None:
        self.write(f"{NAME}/影.h", "#define LEVEL 0.5\n")
        self.write(
            f"{NAME}/é.frag", fragment("LEVEL", '#extension GL_GOOGLE_include_directive : require\n#include "影.h"')
        )
        self.execute(f"hone compile '{NAME}\\é.frag' --out-dir '{NAME}\\出'")
        self.execute(f"hone-glslc -O '{NAME}\\é.frag' -o α.spv")
        self.execute(f"hone-glslang -V '{NAME}\\é.frag' -o β.spv")
        self.execute("hone-opt -O β.spv -o γ.spv")
        for name in (f"{NAME}/出/é.frag.spv", "α.spv", "β.spv", "γ.spv"):
            self.assertEqual(self.read(name)[:4], MAGIC)
        report = json.loads(self.execute(f"hone report --json '{NAME}' '{NAME}'").output)
        self.assertEqual([shader["name"] for shader in report["shaders"]], ["出/é.frag.spv"])
        self.assertIn("cannot read '無.frag'", self.execute("hone compile 無.frag -o a.spv", 1).errors)

    def test_includes_and_dependencies_with_backslashes_and_drives(self) -> None:
        here = windows_path(self.folder)
        self.write("src/sub/near.h", '#include "..\\..\\up.h"\n')
        self.write("up.h", "#define A 1\n")
        self.write("my lib/found.h", "#define B 2\n")
        self.write("far.h", "#define C 3\n")
        self.write(
            "src/a.frag", fragment("A + B + C", f'#include "sub\\near.h"\n#include <found.h>\n#include <{here}\\far.h>')
        )
        self.execute(f"hone compile {here}\\src\\a.frag '-I{here}\\my lib' -o {here}\\a.spv -MD")
        target, rest = self.read("a.spv.d").decode().split(": ")
        self.assertEqual(target, f"{here}\\a.spv")
        self.assertEqual(
            re.split(r"(?<!\\) ", rest.removesuffix("\n")),
            [
                here + name
                for name in (r"\src\a.frag", r"\src/sub\near.h", r"\src/sub/..\..\up.h", r"\my\ lib/found.h", r"\far.h")
            ],
        )

    def test_an_error_names_its_file_on_a_drive(self) -> None:
        self.write("new/bad.h", "\nfloat f() { return missing; }\n")
        self.write("a.frag", fragment("f()", '#include "new\\bad.h"'))
        here = windows_path(self.folder)
        errors = self.execute(f"hone compile {here}\\a.frag -o a.spv", 1).errors
        self.assertIn(f"{here}/new\\bad.h:2: error: 'missing'", errors)
        self.assertIn(f"included from {here}\\a.frag:3", errors)

    def test_pragma_once_sees_through_letter_case(self) -> None:
        self.write("once.h", "#pragma once\nfloat f() { return 1.0; }\n")
        self.write("a.frag", fragment("f()", '#include "once.h"\n#include "ONCE.H"'))
        self.execute("hone compile a.frag -o a.spv")

    def test_a_batch_keeps_backslashes(self) -> None:
        self.write("in/a.frag", EMPTY_SHADER)
        self.write("list.txt", 'in\\a.frag -o in\\new.spv\r\n"in\\a.frag" -o "in\\t w o.spv"\r\n'.encode("utf-16"))
        self.execute("hone compile --batch list.txt")
        self.assertEqual(self.files(), {"in/a.frag", "list.txt", "in/new.spv", "in/t w o.spv"})

    def test_wildcards_are_expanded_as_no_shell_does_it(self) -> None:
        self.write("in/a.frag", EMPTY_SHADER)
        self.write("in/b.frag", EMPTY_SHADER)
        self.execute("hone compile in\\*.frag --out-dir out")
        self.assertEqual(self.files(), {"in/a.frag", "in/b.frag", "out/a.frag.spv", "out/b.frag.spv"})


class Outputs(WindowsTest):
    def setUp(self) -> None:
        super().setUp()
        # Its words hold a line feed, and the byte that ends a text file.
        self.write("a.frag", fragment("uintBitsToFloat(0x1a0d0a0au)"))

    def test_standard_streams_are_binary(self) -> None:
        self.execute("hone compile a.frag -o a.spv")
        module = self.read("a.spv")
        self.assertIn(b"\x0a\x0a\x0d\x1a", module)
        self.assertEqual(self.execute("hone compile a.frag -o -").output, module)
        self.assertEqual(self.execute("hone-opt - -o -", stdin=module).output, module)
        printed = self.execute("hone-glslang -V -q a.frag -o NUL").output
        self.assertIn(b"Uniform reflection:\n", printed)
        self.assertNotIn(b"\r", printed)

    def test_a_file_is_replaced_whole_or_not_at_all(self) -> None:
        self.write("a.spv", "old")
        os.link(self.folder / "a.spv", self.folder / "other name")
        self.execute("hone compile a.frag -o a.spv --reflect missing\\a.json", 1)
        self.assertEqual(self.read("a.spv"), b"old")
        self.execute("hone compile a.frag -o a.spv")
        self.assertEqual((self.read("a.spv")[:4], self.read("other name")), (MAGIC, b"old"))
        self.assertEqual(self.files(), {"a.frag", "a.spv", "other name"})

    def test_a_read_only_file_is_replaced_and_stays_so(self) -> None:
        self.write("a.spv", "old")
        (self.folder / "a.spv").chmod(0o444)
        self.assertIn("was read-only", self.execute("hone compile a.frag -o a.spv").errors)
        self.assertEqual((self.read("a.spv")[:4], (self.folder / "a.spv").stat().st_mode & 0o222), (MAGIC, 0))

    def test_names_that_differ_in_letter_case_are_one_file(self) -> None:
        self.assertIn("would be overwritten", self.execute("hone compile a.frag -o .\\A.FRAG", 2).errors)
        self.assertIn("would both be", self.execute("hone compile a.frag -o é.spv --reflect É.SPV", 2).errors)
        self.execute("hone compile a.frag -o NUL --reflect NUL")
        self.assertEqual(self.files(), {"a.frag"})

    def on_console(self, line: str) -> str:
        controller, terminal = pty.openpty()
        self.start(line, stdin=terminal, stdout=terminal, stderr=terminal).wait(300)
        shown = os.read(controller, 1 << 16).decode()
        os.close(terminal)
        os.close(controller)
        return shown

    def test_a_console_gets_colour_and_unicode(self) -> None:
        self.write("Жé.frag", fragment("missing"))
        self.assertNotIn("\x1b", self.execute("hone compile Жé.frag -o a.spv", 1).errors)
        shown = self.on_console("hone compile Жé.frag -o a.spv")
        self.assertIn("Жé.frag:", shown)
        self.assertIn("[1;31merror:", shown)
        with mock.patch.dict(os.environ, NO_COLOR="1"):
            self.assertRegex(self.on_console("hone compile Жé.frag -o a.spv"), "Жé.frag:5: error:")


def helpers(idle_seconds: int) -> set[int]:
    """The resident helpers of this build that were told to wait that long."""
    found = set()
    for process in Path("/proc").glob("[0-9]*"):
        try:
            words = (process / "cmdline").read_text().strip("\0 ").split("\0")
        except (OSError, UnicodeError):
            continue
        if words[0].startswith(windows_path(BIN.parent / "lib")) and words[-1] == str(idle_seconds):
            found.add(int(process.name))
    return found


class WarmFrontEnd(WindowsTest):
    def test_a_helper_serves_the_next_command_and_then_leaves(self) -> None:
        self.write("a.frag", fragment("1"))
        with mock.patch.dict(os.environ, HONE_RESIDENT="off"):
            alone = self.execute("hone compile a.frag -o -").output
        with mock.patch.dict(os.environ, HONE_RESIDENT="6s"):
            self.assertEqual(self.execute("hone compile a.frag -o -").output, alone)
            first = helpers(6)
            self.assertEqual(len(first), 1)
            self.assertEqual(self.execute("hone compile a.frag -o -").output, alone)
            self.assertEqual(helpers(6), first)
            together = [self.start("hone compile a.frag -o -", stdout=subprocess.PIPE) for _ in range(4)]
            self.assertEqual([process.communicate()[0] for process in together], [alone] * 4)
        deadline = time.monotonic() + 60
        while helpers(6) and time.monotonic() < deadline:
            time.sleep(0.5)
        self.assertEqual(helpers(6), set())

    def test_a_shader_past_a_limit_fails_alone(self) -> None:
        self.write("good.frag", fragment("1"))
        self.write("deep.frag", fragment("1", "#if " + "(" * 2_000_000 + "\n#endif"))
        doubling = "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(40))
        self.write("endless.frag", f"{HEAD}#define M0\n{doubling}void main() {{ M40 }}\n")
        for resident in ("off", "1s"):
            with mock.patch.dict(os.environ, HONE_RESIDENT=resident, HONE_GLSL_BUDGET="0.2"):
                errors = self.execute(
                    f"hone compile -j1 deep.frag endless.frag good.frag --out-dir {resident}", 1
                ).errors
            self.assertRegex(errors, r"^deep.frag: error: out of stack.*\nendless.frag: error: out of (time|memory)")
            self.assertEqual(self.read(f"{resident}/good.frag.spv")[:4], MAGIC)


if __name__ == "__main__":
    unittest.main()
