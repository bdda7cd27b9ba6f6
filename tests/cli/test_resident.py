"""The helper that keeps glslang warm. Each test has a folder of its own for the sockets, and so its own helpers."""

import contextlib
import os
import select
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest import mock

from cli_support import BIN, ProgramTest, Run, assembly, fragment

NOBODY = 65534
COMPILE = "hone-glslc -O a.frag -o -"
VARYING = "layout(location = 0) in float x;\n"

needs_root = unittest.skipUnless(os.geteuid() == 0, "only root can act as another user")
needs_own_memory = unittest.skipIf(os.environ.get("HONE_SANITIZED"), "sanitizers hold on to memory and faults")


def doubling_macros(first: str) -> str:
    macros = "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(60))
    return fragment("x M60", f"{VARYING}#define M0 {first}\n{macros}")


def status_of(process: int, field: str) -> int:
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field + ":"))


def children_of(parent: int) -> Iterator[int]:
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if status_of(int(folder.name), "PPid") == parent:
                yield int(folder.name)


@contextlib.contextmanager
def as_nobody() -> Iterator[None]:
    os.seteuid(NOBODY)
    try:
        yield
    finally:
        os.seteuid(0)


class HelperTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.runtime = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.runtime)
        self.sockets = self.runtime / f"hone-{os.geteuid()}"
        self.set_environment(XDG_RUNTIME_DIR=str(self.runtime), HONE_RESIDENT="60s", HONE_GLSL_BUDGET="")
        self.addCleanup(self.signal_helpers, signal.SIGKILL)
        self.write("a.frag", fragment("VALUE", '#include "a.h"'))
        self.write("a.h", "#define VALUE 0.5\n")

    def set_environment(self, **values: str) -> None:
        patch = mock.patch.dict(os.environ, values)
        patch.start()
        self.addCleanup(patch.stop)

    def helpers(self) -> set[int]:
        """This test's helpers and their workers: their command lines name its folder."""
        found = set()
        for path in Path("/proc").glob("[0-9]*/cmdline"):
            with contextlib.suppress(OSError):
                if f"hone-resident\0{self.runtime}/".encode() in path.read_bytes():
                    found.add(int(path.parent.name))
        return found

    def servers(self) -> set[int]:
        found = set()
        for process in self.helpers():
            with contextlib.suppress(OSError):
                if os.getsid(process) == process:
                    found.add(process)
        return found

    def signal_helpers(self, number: int) -> None:
        for process in self.helpers():
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, number)

    def wait_until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + 120
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def alone(self, line: str, status: int | None = 0) -> Run:
        with mock.patch.dict(os.environ, HONE_RESIDENT="off"):
            return self.execute(line, status)

    def copy_of_hone(self) -> tuple[Path, Path]:
        """A hone-glslc, and the helper that it starts."""
        (program := self.folder / "copy/bin/hone-glslc").parent.mkdir(parents=True)
        shutil.copy(BIN / "hone-glslc", program)
        shutil.copytree(
            BIN.parent / "lib/hone", self.folder / "copy/lib/hone", ignore=shutil.ignore_patterns("*vulkan*")
        )
        (helper,) = self.folder.glob("copy/lib/hone/*/hone-resident")
        return program, helper


class Results(HelperTest):
    def test_every_way_gives_the_same(self) -> None:
        program, helper = self.copy_of_hone()
        helper.write_text("no program")  # so the copy compiles in its own process
        self.write("once.h", "#pragma once\nfloat one() { return 1.0; }\n")
        self.write("twice.frag", fragment("one()", '#include "once.h"\n#include "./once.h"\n#extension GL_none : warn'))
        self.write("bad.h", "float bad() { return missing; }\n")
        self.write("binary.h", b"a\0b")
        self.write("bad.frag", fragment("1", '#include "bad.h"'))
        self.write("lost.frag", fragment("1", '#include "lost.h"'))
        self.write("binary.frag", fragment("1", '#include "binary.h"'))
        for arguments, status in {
            "-O -g twice.frag -o - -MD -MF /dev/stderr": 0,
            "-E -DEXTRA=1 a.frag": 0,
            "-S -std=320es -fubo-binding-base frag 3 --target-env=vulkan1.2 a.frag -o -": 0,
            "-c bad.frag lost.frag binary.frag": 1,
            "-flimit=Nothing a.frag": 1,
        }.items():
            with self.subTest(arguments):
                expected = self.execute(f"{program} {arguments}", status)
                self.assertEqual(self.execute(f"hone-glslc {arguments}", None), expected)
                self.assertEqual(self.alone(f"hone-glslc {arguments}", None), expected)
        self.assertTrue(self.servers())

    def test_32_callers_share_one_helper(self) -> None:
        for number in range(32):
            self.write(f"{number}/a.frag", self.read("a.frag"))
            self.write(f"{number}/a.h", f"#define VALUE {number}\n")
        self.write("batch", "".join(f"{number}/a.frag -o {number}/expected\n" for number in range(32)))
        self.alone("hone compile --batch batch")
        callers = [self.start(f"hone-glslc -O {n}/a.frag -o {n}/actual", stderr=subprocess.PIPE) for n in range(32)]
        for number, caller in enumerate(callers):
            self.assertEqual((caller.communicate()[1], caller.returncode), (b"", 0))
            self.assertEqual(self.read(f"{number}/actual"), self.read(f"{number}/expected"))
        self.assertEqual(len(self.servers()), 1)

    @needs_own_memory
    def test_shaders_past_their_budget_fail_alone(self) -> None:
        self.set_environment(HONE_GLSL_BUDGET="0.1")
        # The padding earns more time than memory, so that memory runs out first on a slow machine too.
        self.write("memory.frag", doubling_macros("+x" * 100) + " " * (1 << 20))
        self.write("time.frag", doubling_macros(""))
        line = "hone compile -j1 memory.frag time.frag a.frag --out-dir "
        errors = self.execute(line + "resident", 1).errors
        self.assertRegex(
            errors,
            "^memory.frag: error: out of memory: .* 102 MiB .*\ntime.frag: error: out of time: .* 1 s .*\n$",
        )
        self.assertEqual(self.alone(line + "alone", 1).errors, errors)
        self.assertEqual(self.read("resident/a.frag.spv"), self.read("alone/a.frag.spv"))

        program, helper = self.copy_of_hone()
        helper.chmod(0o644)
        self.assertEqual(self.execute(f"{program} memory.frag", 1), self.execute("hone-glslc memory.frag", 1))

    @needs_own_memory
    def test_overflow_of_the_stack_fails_alone(self) -> None:
        self.write("deep.frag", fragment("1", "#if " + "(" * 2_000_000 + "\n#endif"))
        run = self.execute("hone-glslc -E deep.frag a.frag", 1)
        self.assertRegex(run.errors, "^deep.frag: error: out of stack.*\n1 error generated")
        self.assertIn("0.5", run.text)
        self.assertEqual(self.alone("hone-glslc -E deep.frag a.frag", 1), run)

    def test_bad_budget(self) -> None:
        self.set_environment(HONE_GLSL_BUDGET="much")
        self.assertIn("HONE_GLSL_BUDGET needs a positive number", self.execute(COMPILE, 1).errors)


class Life(HelperTest):
    def test_off_leaves_nothing(self) -> None:
        self.alone(COMPILE)
        self.assertEqual((self.helpers(), list(self.runtime.iterdir())), (set(), []))

    def test_spirv_needs_no_helper(self) -> None:
        self.write("a.spv", self.alone(COMPILE).output)
        self.execute("hone-opt -O a.spv -o -")
        self.execute("hone compile a.spv -o -")
        self.assertEqual(list(self.runtime.iterdir()), [])

    def test_it_leaves_when_idle(self) -> None:
        self.set_environment(HONE_RESIDENT="1s")
        self.execute(COMPILE)
        self.wait_until(lambda: not self.helpers())
        self.assertEqual(list(self.runtime.iterdir()), [])

    def test_it_holds_nothing_of_its_caller(self) -> None:
        self.set_environment(SECRET="kept from the helper")
        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        command = self.command("hone-glslc a.frag")
        subprocess.run(command, cwd=self.folder, stdout=writer, stderr=writer, pass_fds=[writer], check=True)
        os.close(writer)
        self.assertTrue(select.select([reader], [], [], 0)[0], "the pipe is still open")
        self.assertEqual(os.read(reader, 1), b"")
        (server,) = self.servers()
        self.assertEqual(os.readlink(f"/proc/{server}/cwd"), "/")
        self.assertNotIn(b"SECRET", Path(f"/proc/{server}/environ").read_bytes())

    @needs_own_memory
    def test_it_does_not_grow(self) -> None:
        self.execute("hone compile a.frag -o /dev/null")
        (server,) = self.servers()
        kilobytes = status_of(server, "VmRSS")
        self.write("batch", "a.frag -o /dev/null\n" * 100)
        self.execute("hone compile -j4 -O0 --skip-validation --batch batch")
        self.wait_until(lambda: self.helpers() == {server})
        self.assertLess(status_of(server, "VmRSS"), kilobytes + 1024)

    def test_kill_in_mid_request(self) -> None:
        expected = self.execute(COMPILE)
        (first,) = self.servers()
        header = self.read("a.h")
        (self.folder / "a.h").unlink()
        os.mkfifo(self.folder / "a.h")
        with self.start(COMPILE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as caller:
            # This opens once the helper has asked the caller for the include.
            with (self.folder / "a.h").open("wb") as pipe:
                self.signal_helpers(signal.SIGKILL)
                self.wait_until(lambda: not self.helpers())
                pipe.write(header)
            self.assertEqual((*caller.communicate(), caller.returncode), (expected.output, b"", 0))

        # Its socket is stale now, and the next command replaces it.
        (self.folder / "a.h").unlink()
        self.write("a.h", header)
        self.assertEqual(self.execute(COMPILE), expected)
        self.assertEqual(len(self.servers() - {first}), 1)

    @needs_own_memory
    def test_crash_of_glslang_fails_one_input(self) -> None:
        self.set_environment(HONE_RESIDENT="off")
        self.write("crash.frag", fragment("1", '#include "pipe"'))
        os.mkfifo(self.folder / "pipe")
        with self.start("hone compile -j1 crash.frag a.frag --out-dir .", stderr=subprocess.PIPE) as caller:
            with (self.folder / "pipe").open("wb"):
                (helper,) = children_of(caller.pid)
                os.kill(helper, signal.SIGABRT)
            self.assertEqual(caller.communicate()[1], b"crash.frag: error: glslang crashed on this shader\n")
        self.assertIn("a.frag.spv", self.files())

    def test_suspended_helper(self) -> None:
        expected = self.execute(COMPILE)
        self.signal_helpers(signal.SIGSTOP)
        self.assertEqual(self.execute(COMPILE), expected)

    def test_rebuilt_hone_starts_its_own(self) -> None:
        program, helper = self.copy_of_hone()
        for _ in range(2):
            self.execute(f"{program} a.frag")
        self.assertEqual(len(self.servers()), 1)
        for count, file in enumerate((program, helper), 2):
            Path(shutil.copy2(file, self.folder / "new")).replace(file)
            self.execute(f"{program} a.frag")
            self.assertEqual(len(self.servers()), count)


class Trust(HelperTest):
    def assert_compiles_by_itself(self) -> None:
        self.assertEqual(self.execute(COMPILE), self.alone(COMPILE))
        self.assertEqual(self.helpers(), set())

    def test_unusable_folder(self) -> None:
        (self.runtime / "file").touch()
        for name in ("file", "missing"):
            self.set_environment(XDG_RUNTIME_DIR=str(self.runtime / name))
            self.assert_compiles_by_itself()

    def test_long_and_odd_folder(self) -> None:
        (folder := self.runtime / ("odd name\n" * 20)).mkdir()
        self.set_environment(XDG_RUNTIME_DIR="relative", TMPDIR=str(folder))
        self.execute(COMPILE)
        self.assertEqual(len(self.servers()), 1)

    def test_folder_that_is_open_or_a_link(self) -> None:
        self.sockets.mkdir()
        self.sockets.chmod(0o777)
        self.assert_compiles_by_itself()
        self.sockets.chmod(0o700)
        self.sockets.symlink_to(self.sockets.rename(self.runtime / "elsewhere"))
        self.assert_compiles_by_itself()

    @needs_root
    def test_folder_of_another_user(self) -> None:
        self.sockets.mkdir(0o700)
        os.chown(self.sockets, NOBODY, NOBODY)
        self.assert_compiles_by_itself()

    @needs_root
    def test_socket_of_another_user_is_told_nothing(self) -> None:
        expected = self.execute(COMPILE)
        (path,) = self.sockets.iterdir()
        path.unlink()
        with socket.socket(socket.AF_UNIX) as planted:
            planted.bind(str(path))
            with as_nobody():
                planted.listen()
            self.assertEqual(self.execute(COMPILE), expected)
            planted.setblocking(False)
            with planted.accept()[0] as connection:
                self.assertEqual(connection.recv(1), b"")

    @needs_root
    def test_another_user_is_not_served(self) -> None:
        self.execute(COMPILE)
        (path,) = self.sockets.iterdir()
        for opened in (self.runtime, self.sockets, path):
            opened.chmod(0o777)
        with socket.socket(socket.AF_UNIX) as caller:
            with as_nobody():
                caller.connect(str(path))
            # A worker would answer even an empty request, by saying that it has started.
            with contextlib.suppress(ConnectionError):
                caller.sendall(bytes(4))
                self.assertEqual(caller.recv(1), b"")


class Lean(ProgramTest):
    def test_programs_load_only_what_they_use(self) -> None:
        for name in ("hone", "hone-glslc", "hone-opt"):
            libraries = self.execute(f"ldd {BIN / name}").text
            self.assertIn("libc.so", libraries)
            self.assertNotRegex(libraries, "libglslang|Tools-opt|libvulkan|libpng")

    def test_every_program_can_skip_validation(self) -> None:
        self.assemble("a.spv", assembly().replace("OpExecutionMode %main LocalSize 1 1 1", ""))
        for program in ("hone compile", "hone-glslc -O", "hone-opt -O"):
            self.assertIn("invalid SPIR-V", self.execute(f"{program} a.spv -o -", 1).errors)
            self.execute(f"{program} --skip-validation a.spv -o -")


if __name__ == "__main__":
    unittest.main()
