"""Whatever goes wrong, an output is whole or untouched."""

import ctypes
import os
import resource
import signal
import subprocess
import tempfile
import time
import unittest

from cli_support import ProgramTest, assembly, fragment

PROGRAMS = ("hone compile", "hone-glslc", "hone-opt")
PR_CAPBSET_DROP, CAP_DAC_OVERRIDE = 24, 1


class FaultTest(ProgramTest):
    max_file_size: int | None = None

    def setUp(self) -> None:
        super().setUp()
        self.assemble("a.spv", assembly())
        self.write("old.spv", "the old output")

    def prepare_process(self) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        # So that permissions bind root too. Other users may not do this, and need not.
        ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, ctypes.c_ulong(CAP_DAC_OVERRIDE))
        if self.max_file_size is not None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (self.max_file_size, self.max_file_size))

    def assert_nothing_changed(self) -> None:
        self.assertEqual(self.files(), {"a.spv", "old.spv"})
        self.assertEqual(self.read("old.spv"), b"the old output")


class Writes(FaultTest):
    def assert_every_program_fails(self, output: str, message: str) -> None:
        for program in (*PROGRAMS, "hone report a.spv"):
            with self.subTest(program):
                self.assertIn(message, self.execute(f"{program} a.spv -o {output}", 1).errors)
                self.assert_nothing_changed()

    def test_write_that_fails_halfway(self) -> None:
        self.max_file_size = 40
        self.assert_every_program_fails("old.spv", "cannot write 'old.spv': File too large")

    def test_full_disk(self) -> None:
        self.assert_every_program_fails("/dev/full", "No space left")

    def test_missing_folder(self) -> None:
        self.assert_every_program_fails("no/x.spv", "cannot write 'no/x.spv'")
        self.assertIn("Not a directory", self.execute("hone compile a.spv --out-dir old.spv", 1).errors)

    def lock_folder(self) -> None:
        self.folder.chmod(0o500)
        if self.execute("test -w .", None).status == 0:
            self.skipTest("this user may write anywhere")

    def test_unwritable_folder(self) -> None:
        (self.folder / "old.spv").chmod(0o444)
        self.lock_folder()
        self.assert_every_program_fails("old.spv", "Permission denied")
        self.assert_every_program_fails("new.spv", "Permission denied")

    def test_writable_file_in_an_unwritable_folder(self) -> None:
        self.lock_folder()
        self.execute("hone compile a.spv -o new.spv -MF old.spv", 1)
        self.max_file_size = 40
        self.assert_every_program_fails("old.spv", "File too large")
        self.max_file_size = None
        for program in PROGRAMS:
            self.write("old.spv", "longer than any module" * 100)
            self.assertEqual(self.execute(f"{program} a.spv -o old.spv").errors, "")
            self.assertEqual(self.read("old.spv"), self.execute(f"{program} a.spv -o -").output)

    def test_replacing_a_read_only_file_is_noted(self) -> None:
        self.write("a.frag", fragment("0"))
        (self.folder / "old.spv").chmod(0o444)
        for line in (
            *(f"{program} a.spv" for program in (*PROGRAMS, "hone report a.spv")),
            "hone-glslang -V --quiet a.frag",
        ):
            self.assertRegex(self.execute(f"{line} -o old.spv").errors, "old.spv: .*was read-only")
            self.assertEqual((self.folder / "old.spv").stat().st_mode & 0o777, 0o444)
        self.assertEqual(self.read("old.spv"), self.execute(f"{line} -o -").output)

    def test_outputs_of_one_input_stand_or_fall_together(self) -> None:
        self.max_file_size = 40  # room for a dependency file alone
        for line in (
            "hone compile a.spv -o x.spv -MF old.spv",
            "hone compile a.spv -o /dev/full -MF old.spv",
            "hone-glslc a.spv -o x.spv -MD -MF old.spv",
        ):
            self.execute(line, 1)
            self.assert_nothing_changed()
        self.max_file_size = None
        for outputs in ("-o no/x.spv --reflect old.spv", "-o . --reflect old.spv -MF x.d", "-o old.spv -MF no/x.d"):
            self.execute(f"hone compile a.spv {outputs}", 1)
            self.assert_nothing_changed()

    def test_closed_pipe(self) -> None:
        for program in PROGRAMS:
            reader, writer = os.pipe()
            os.close(reader)
            process = self.start(f"{program} a.spv -o -", stdout=writer, stderr=subprocess.PIPE)
            os.close(writer)
            self.assertIn(b"Broken pipe", process.communicate()[1])
            self.assertEqual(process.returncode, 1)

    def test_interrupt(self) -> None:
        whole = self.execute("hone compile -O0 a.spv -o -").output
        os.mkfifo(self.folder / "never")  # an input that never comes, so that only the signal can end the batch
        for attempt, number in enumerate([signal.SIGTERM, signal.SIGINT] * 3):
            out = self.folder / f"out{attempt}"
            out.mkdir()
            self.write("batch", "".join(f"a.spv -o {out.name}/{i}.spv\n" for i in range(4000)) + "never -o n.spv\n")
            with self.start("hone compile -j4 -O0 --skip-validation --batch batch", stderr=subprocess.PIPE) as process:
                while not (out / "20.spv").exists() and process.poll() is None:
                    time.sleep(0.002)
                process.send_signal(number)
                try:
                    self.assertEqual(process.communicate(timeout=300)[1], b"")
                finally:
                    process.kill()
            self.assertEqual(process.returncode, -number)
            self.assertEqual({(path.suffix, path.read_bytes()) for path in out.iterdir()}, {(".spv", whole)})

    def test_links_and_permissions_survive(self) -> None:
        (self.folder / "old.spv").chmod(0o640)
        (self.folder / "link.spv").symlink_to("old.spv")
        self.execute("hone compile a.spv -o link.spv")
        self.assertEqual(self.read("old.spv"), self.execute("hone compile a.spv -o -").output)
        self.assertEqual((self.folder / "old.spv").stat().st_mode & 0o777, 0o640)

    def test_loop_of_links(self) -> None:
        (self.folder / "loop").symlink_to("loop")
        self.assertIn("symbolic links", self.execute("hone compile a.spv -o loop", 1).errors)

    def test_open_file_without_a_name(self) -> None:
        with tempfile.TemporaryFile(dir=self.folder) as file:
            self.assertEqual(self.start("hone compile a.spv -o /dev/fd/1", stdout=file).wait(), 0)
            self.assertEqual(file.read(), self.execute("hone compile a.spv -o -").output)
        self.assert_nothing_changed()


class Collisions(FaultTest):
    def test_two_outputs_with_one_file(self) -> None:
        (self.folder / "link").symlink_to(".")
        (self.folder / "dangling").symlink_to("new.spv")
        self.write("sub/a.spv", self.read("a.spv"))
        self.write("batch", "a.spv -o old.spv\nsub/a.spv -o link/sub/../old.spv\n")
        before = self.files()
        for line in (
            "hone compile a.spv sub/a.spv --out-dir out",
            "hone compile a.spv old.spv --out-dir out -MF rules",
            "hone compile --batch batch",
            "hone compile a.spv -o old.spv --reflect ./old.spv",
            "hone compile a.spv -o dangling -MF new.spv",
            "hone-glslc -c a.vert sub/a.vert",
            "hone-glslc a.vert -o old.spv -MD -MF link/old.spv",
        ):
            with self.subTest(line):
                self.assertIn("would both", self.execute(line, 1 if "glslc" in line else 2).errors)
        self.assertEqual((self.files(), self.read("old.spv")), (before, b"the old output"))

    def test_two_pipes_are_not_one_file(self) -> None:
        run = self.execute("hone compile -S /dev/stdin -o /dev/stdout", stdin=self.read("a.spv"))
        self.assertIn("OpEntryPoint", run.text)

    def test_only_a_binary_is_replaced_in_place(self) -> None:
        self.write("a.spvasm", assembly())
        for program in PROGRAMS:
            self.assertIn("overwritten", self.execute(f"{program} a.spvasm -o ./a.spvasm", None).errors)
        self.assertEqual(self.read("a.spvasm").decode(), assembly())
        expected = self.execute("hone compile a.spv -o -").output
        self.execute("hone compile a.spv -o a.spv")
        self.assertEqual(self.read("a.spv"), expected)

    def test_an_include_is_not_overwritten(self) -> None:
        self.write("a.frag", fragment("VALUE", '#include "a.h"'))
        self.write("a.h", "#define VALUE 1\n")
        for line in ("hone compile --vn a -o ./a.h", "hone compile -o old.spv -MF a.h", "hone-glslc -E -o a.h"):
            self.assertIn("'a.h' would be overwritten", self.execute(f"{line} a.frag", 1).errors)
        self.assertEqual((self.read("a.h"), self.read("old.spv")), (b"#define VALUE 1\n", b"the old output"))


if __name__ == "__main__":
    unittest.main()
