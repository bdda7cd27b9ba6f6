"""The .zip, unpacked somewhere else."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from cli_support import EMPTY_SHADER, SOURCE
from wine_support import BUILD, WindowsTest, windows_path


def run(*command: str | Path) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        raise AssertionError(done.stdout)
    return done.stdout


class Package(WindowsTest):
    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        scratch = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, scratch)
        run(os.environ["CPACK"], "--config", BUILD / "CPackConfig.cmake", "-B", scratch)
        (archive,) = scratch.glob("*.zip")
        shutil.unpack_archive(archive, scratch / "Program Files Ж")
        cls.prefix = scratch / "Program Files Ж" / archive.stem
        cls.programs = cls.prefix / "bin"

    def test_it_needs_only_the_dlls_of_windows_and_vulkan(self) -> None:
        files = [*self.prefix.rglob("*.exe"), *self.prefix.rglob("*.dll")]
        imports = re.findall(r"DLL Name: (\S+)\.dll", run(os.environ["OBJDUMP"], "-p", *files).replace(".DLL", ".dll"))
        self.assertEqual({name.lower() for name in imports}, {"advapi32", "kernel32", "msvcrt", "shlwapi", "vulkan-1"})

    def test_the_programs_find_their_parts(self) -> None:
        self.write("a.comp", EMPTY_SHADER)
        self.execute("hone-glslc a.comp")
        self.assertIn("\n1 passed, 0 failed", self.execute("hone test --filter nested-loops").text)
        sample = windows_path(BUILD / "tests/bin/hone_layer_sample.exe")
        self.assertIn("1 rewritten", self.execute(f"hone exec --summary --cache-size=0 {sample}").errors)

    def test_a_project_links_the_static_library_and_the_dll(self) -> None:
        project = SOURCE / "tests/package/c_project"
        options = (
            "--toolchain",
            os.environ["TOOLCHAIN"],
            f"-DHONE_CROSS_PREFIX={self.prefix}",
            "-DCMAKE_EXE_LINKER_FLAGS=-static",
        )
        run(os.environ["CMAKE"], "-G", "Ninja", "-S", project, "-B", self.folder, *options)
        run(os.environ["CMAKE"], "--build", self.folder)
        self.assertEqual(self.execute("./with_static.exe").text.strip(), "07230203")
        self.assertNotEqual(self.execute("./with_shared.exe", None).status, 0)
        shutil.copy(self.programs / "hone-c.dll", self.folder)
        self.assertEqual(self.execute("./with_shared.exe").text.strip(), "07230203")


if __name__ == "__main__":
    unittest.main()
