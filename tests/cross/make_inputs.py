"""Fills a folder with the unoptimized modules that `./dev cross` gives to each platform. Prints the names that changed.

They come from the project's own shaders and scripts, from a corpus, and from any folder of binaries.
"""

import argparse
import hashlib
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
OWN_FOLDERS = ("shaders", "tests/cross/shaders", "tests/passes", "tests/fuzz/seeds", "tests/random/regressions")
SOURCE_SUFFIXES = {
    ".comp",
    ".frag",
    ".vert",
    ".geom",
    ".tesc",
    ".tese",
    ".mesh",
    ".rahit",
    ".rchit",
    ".rint",
    ".spvasm",
}
COMPUTE_SHADER_IN_SCRIPT = re.compile(
    rb"^SHADER compute \S+ (GLSL|SPIRV-ASM)[^\n]*\n(.*?)^END", re.MULTILINE | re.DOTALL
)


class Source(NamedTuple):
    name: str
    text: bytes
    target: str = "vulkan1.3"


def own_sources() -> Iterator[Source]:
    for folder in OWN_FOLDERS:
        for path in sorted((ROOT / folder).rglob("*")):
            name = path.relative_to(ROOT).as_posix()
            if path.suffix in SOURCE_SUFFIXES:
                yield Source(name, path.read_bytes())
            elif path.suffix == ".amber":
                for number, (language, text) in enumerate(COMPUTE_SHADER_IN_SCRIPT.findall(path.read_bytes())):
                    yield Source(f"{name}.{number}.{'comp' if language == b'GLSL' else 'spvasm'}", text)


def corpus_sources(folder: Path) -> Iterator[Source]:
    for line in (folder / "modules.tsv").read_text().splitlines():
        name, target = line.split("\t")
        yield Source(name, (folder / name).read_bytes(), target)


def binaries(folder: Path) -> Iterator[Source]:
    for path in sorted(folder.rglob("*.spv")):
        yield Source(path.relative_to(folder).as_posix(), path.read_bytes())


def build_module(source: Source, glslc: Path, scratch: Path) -> bytes:
    """Empty where these versions of glslang and SPIRV-Tools cannot build it."""
    if source.name.endswith(".spv"):
        return source.text
    path = scratch / Path(source.name).name
    path.write_bytes(source.text)
    command = [str(glslc), f"--target-env={source.target}", f"-I{ROOT}/shaders/examples", path.name, "-o", "-"]
    module = subprocess.run(command, cwd=scratch, capture_output=True, check=False).stdout
    path.unlink()
    return module


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--glslc", type=Path, required=True)
    parser.add_argument("--corpus", default="")
    parser.add_argument("--binaries", default="")
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    folder: Path = arguments.folder
    folder.mkdir(parents=True, exist_ok=True)

    sources = list(own_sources())
    if arguments.corpus:
        sources += corpus_sources(Path(arguments.corpus))
    if arguments.binaries:
        sources += binaries(Path(arguments.binaries))

    # A module's name has its source's hash, so one that is there is up to date.
    wanted = {f"{s.name.replace('/', '-')}.{hashlib.sha256(s.text).hexdigest()[:8]}.spv": s for s in sources}
    present = {path.name for path in folder.iterdir()}
    for name in sorted(present - wanted.keys()):
        (folder / name).unlink()
        print(name)
    for name in sorted(wanted.keys() - present):
        if module := build_module(wanted[name], arguments.glslc.resolve(), folder.parent):
            (folder / name).write_bytes(module)
            print(name)

    built = len(list(folder.iterdir()))
    print(f"dev: comparing {built} modules; {len(wanted) - built} shaders need newer packages", file=sys.stderr)
    if built < len(wanted) // 2:
        sys.exit(f"{arguments.glslc} builds too few of them")


if __name__ == "__main__":
    main()
