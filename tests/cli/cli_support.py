"""What the tests of the programs share. The shaders are GLSL ES, for which glslang starts several times faster."""

import json
import os
import shlex
import struct
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

BIN = Path(os.environ["HONE_BIN"])
SOURCE = Path(__file__).resolve().parents[2]
GLSLANG_MAJOR = int(os.environ["GLSLANG_VERSION"].split(".")[0])

HEAD = "#version 310 es\nprecision highp float;\n"
EMPTY_SHADER = HEAD + "void main() {}\n"


def fragment(expression: str, declarations: str = "") -> str:
    return (
        f"{HEAD}{declarations}\nlayout(location = 0) out vec4 colour;\nvoid main() {{ colour = vec4({expression}); }}\n"
    )


def assembly(body: str = "", *, preamble: str = "", annotations: str = "", declarations: str = "") -> str:
    return f"""OpCapability Shader
{preamble}
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
{annotations}
%void = OpTypeVoid
%signature = OpTypeFunction %void
%uint = OpTypeInt 32 0
{declarations}
%main = OpFunction %void None %signature
%entry = OpLabel
{body}
OpReturn
OpFunctionEnd
"""


def words_of(data: bytes) -> list[int]:
    return list(struct.unpack(f"<{len(data) // 4}I", data))


def bytes_of(words: list[int], order: str = "<") -> bytes:
    return struct.pack(f"{order}{len(words)}I", *words)


@dataclass
class Run:
    status: int
    output: bytes
    errors: str

    @property
    def text(self) -> str:
        return self.output.decode()


class ProgramTest(unittest.TestCase):
    """Each test has a scratch folder, in which its commands run."""

    maxDiff = None

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name: str, content: str | bytes) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def files(self) -> set[str]:
        return {str(path.relative_to(self.folder)) for path in self.folder.rglob("*") if not path.is_dir()}

    def command(self, line: str) -> list[str]:
        program, *arguments = shlex.split(line)
        return [str(BIN / program) if program.startswith("hone") else program, *arguments]

    def prepare_process(self) -> None:
        """Runs in each new process, before its program."""

    def start(self, line: str, **streams: IO[bytes] | int | None) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            self.command(line),
            cwd=self.folder,
            preexec_fn=self.prepare_process,
            stdin=streams.get("stdin"),
            stdout=streams.get("stdout"),
            stderr=streams.get("stderr"),
        )

    def execute(self, line: str, status: int | None = 0, stdin: bytes = b"") -> Run:
        done = subprocess.run(
            self.command(line),
            cwd=self.folder,
            preexec_fn=self.prepare_process,
            input=stdin,
            capture_output=True,
            timeout=300,
        )
        run = Run(done.returncode, done.stdout, done.stderr.decode(errors="replace"))
        if status is not None:
            self.assertEqual(run.status, status, f"{line}\n{run.errors}")
        return run

    def assemble(self, name: str, text: str, version: str = "1.3") -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        self.execute(
            shlex.join([os.environ["SPIRV_AS"], "--target-env", f"spv{version}", "-", "-o", name]), stdin=text.encode()
        )

    def disassemble(self, name: str) -> str:
        return self.execute(shlex.join([os.environ["SPIRV_DIS"], "--no-header", name])).text

    def reflect(self, arguments: str) -> dict[str, Any]:
        return dict(json.loads(self.execute(f"hone compile -O0 {arguments} -o /dev/null --reflect -").output))

    def spirv_minor(self, name: str) -> int:
        return words_of(self.read(name))[1] >> 8 & 0xFF
