"""Hone as others get it: unpacked from its package, far from the checkout."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ["HONE_BUILD"])
CMAKE = Path(os.environ["CMAKE"])
MAGIC = "07230203\n"


def run(*command: str | Path, stdin: Path = Path(os.devnull), **environment: str) -> str:
    with stdin.open() as stream:
        done = subprocess.run(command, stdin=stream, capture_output=True, text=True, env=os.environ | environment)
    if done.returncode != 0:
        raise AssertionError(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


class Package(unittest.TestCase):
    scratch: Path
    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.scratch = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.scratch)
        run(CMAKE.with_name("cpack"), "-G", "TGZ", "--config", BUILD / "CPackConfig.cmake", "-B", cls.scratch / "made")
        (archive,) = (cls.scratch / "made").glob("*.tar.gz")
        run("tar", "-xf", archive, "-C", cls.scratch)
        shutil.rmtree(cls.scratch / "made")
        (cls.prefix,) = cls.scratch.iterdir()

    def build_project(self, name: str) -> tuple[Path, Path]:
        source, build = self.scratch / name, self.scratch / f"{name}_build"
        shutil.copytree(HERE / name, source)
        run(CMAKE, "-G", "Ninja", "-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        run(CMAKE, "--build", build)
        return source, build

    def test_programs_need_nothing_from_the_checkout(self) -> None:
        for name in ("hone", "hone-glslc", "hone-glslang", "hone-opt"):
            self.assertRegex(run(self.prefix / "bin" / name, "--version"), f"(?m)^{name} ")
            libraries = run("ldd", self.prefix / "bin" / name, LD_LIBRARY_PATH="")
            self.assertNotRegex(libraries, f"not found|{re.escape(str(HERE.parents[1]))}/")
            self.assertIn("\\-Os", (self.prefix / f"share/man/man1/{name}.1").read_text())

    def test_drivers_are_not_looked_for_where_it_was_built(self) -> None:
        script = '"$0" exec -- env | grep ^VK_ADD_DRIVER_FILES; true'
        self.assertEqual(run("env", "-u", "VK_ADD_DRIVER_FILES", "sh", "-c", script, self.prefix / "bin/hone"), "")

    def test_libshaderc_stands_apart_under_both_names(self) -> None:
        found = sorted(self.prefix.rglob("libshaderc*.so.1"))
        self.assertEqual([path.name for path in found], ["libshaderc.so.1", "libshaderc_shared.so.1"])
        for path in found:
            self.assertEqual(path.parent.name, "hone-shaderc")
            libraries = run("ldd", path, LD_LIBRARY_PATH="")
            self.assertNotRegex(libraries, f"not found|{re.escape(str(HERE.parents[1]))}/")

    def test_layer_loads(self) -> None:
        hone = self.prefix / "bin/hone"
        drivers = ":".join(map(str, BUILD.glob("lib/hone/*/vulkan/icd.d")))
        script = '"$0" exec -- "$0" devices 2>&1'
        log = run("sh", "-c", script, hone, VK_LOADER_DEBUG="layer", VK_ADD_DRIVER_FILES=drivers)
        self.assertRegex(log, f"Loading layer library {re.escape(str(self.prefix))}/.*libVkLayer_hone.so")

    def test_completion(self) -> None:
        def complete(*words: str) -> list[str]:
            script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _hone; echo "${COMPREPLY[@]}"'
            completion = self.prefix / "share/bash-completion/completions/hone"
            return run("bash", "-c", script, completion, self.prefix / "bin/hone", *words).split()

        self.assertEqual(complete("com"), ["compile"])
        self.assertEqual(complete("compile", "--strip"), ["--strip-debug", "--strip-unused-interface"])

    @unittest.skipUnless(shutil.which("pkg-config"), "pkg-config is not installed")
    def test_c_with_pkg_config(self) -> None:
        (folder,) = self.prefix.rglob("pkgconfig")
        for package in ("hone", "hone-c"):
            flags = shlex.split(run("pkg-config", "--cflags", "--libs", package, PKG_CONFIG_PATH=str(folder)))
            program = self.scratch / f"{package}_sample"
            compiler = [os.environ["CC"], *shlex.split(os.environ.get("CFLAGS", ""))]
            run(*compiler, "-std=c99", "-Wall", "-Werror", HERE / "c_project/main.c", "-o", program, *flags)
            self.assertEqual(run(program, LD_LIBRARY_PATH=str(folder.parent)), MAGIC)

    def test_c_with_cmake(self) -> None:
        _, build = self.build_project("c_project")
        self.assertEqual([run(build / "with_static"), run(build / "with_shared")], [MAGIC, MAGIC])
        # Programs linked against any earlier release ask for this name.
        self.assertIn(f"libhone-c.so.0 => {self.prefix}/", run("ldd", build / "with_shared"))

    def test_cmake_project_rebuilds_exactly_the_users_of_an_include(self) -> None:
        source, build = self.build_project("cmake_project")
        self.assertEqual(run(build / "sample"), MAGIC)
        self.assertEqual(run(build / "core_sample", stdin=build / "shaders/tinted.frag.spv"), MAGIC)
        self.assertNotRegex(run("ldd", build / "core_sample"), "glslang|SPIRV")
        self.assertIn("no work to do", run(CMAKE, "--build", build))

        (source / "shaders/the tint.glsl").write_text("const vec4 tint = vec4(0);\n")
        steps = re.findall(r"^\[\d+/\d+\] (.*)", run(CMAKE, "--build", build), re.MULTILINE)
        self.assertEqual(steps, ["Compiling shader shaders/tinted.frag"])
        self.assertIn("no work to do", run(CMAKE, "--build", build))


if __name__ == "__main__":
    unittest.main()
