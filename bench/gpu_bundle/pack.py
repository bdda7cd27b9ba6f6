"""Packs Hone's device tests and benchmarks for a machine that has a Vulkan driver and nothing else."""

import argparse
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
NAME = "hone-gpu-bundle"
LARGEST_ARCHIVE = 50 << 20

PROGRAMS = (
    "bin/hone",
    "bin/hone-bench-float64",
    "bin/hone-bench-int64",
    "bin/hone-bench-narrow",
    "bin/hone-bench-pipelines",
    "bin/hone-bench-shaders",
    "tests/bin/float64_test",
    "tests/bin/int64_test",
    "tests/bin/narrow_test",
    "tests/bin/random_test",
)
# From the checkout, and where each goes.
DATA = {
    "shaders/conformance": "share/hone/conformance",
    "shaders/bench": "shaders/bench",
    "shaders/examples": "shaders/examples",
    "bench/float64": "bench/float64",
    "bench/int64": "bench/int64",
    "bench/narrow": "bench/narrow",
    "bench/pipelines": "bench/pipelines",
}
# The driver is linked against the machine's own C library, so that one must be used.
C_LIBRARY = re.compile(r"lib(c|m|dl|rt|pthread)\.so|ld-linux")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def libraries_of(binary: Path) -> dict[str, Path]:
    found = dict(re.findall(r"^\s*(\S+) => (.+?)(?: \(0x\w+\))?$", output_of("ldd", binary), re.MULTILINE))
    if missing := [name for name, path in found.items() if path == "not found"]:
        sys.exit(f"{binary} needs {', '.join(missing)}, which cannot be found")
    return {name: Path(path) for name, path in found.items() if not C_LIBRARY.search(name)}


def copy_binaries(build: Path, bundle: Path) -> list[Path]:
    places = {bundle / "bin" / Path(name).name: build / name for name in PROGRAMS}
    for library in (build / "lib/libVkLayer_hone.so", *build.glob("lib/hone/*/hone-vulkan.so")):
        places[bundle / library.relative_to(build)] = library
    for binary in list(places.values()):
        places |= {bundle / "lib/bundled" / name: path for name, path in libraries_of(binary).items()}
    for copy, original in places.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(original, copy)
        output_of("strip", "--strip-unneeded", copy)
    return list(places)


def describe(binaries: list[Path], has_corpus: bool) -> str:
    version = output_of(binaries[0], "--version").splitlines()[0]
    commit = subprocess.run(["git", "-C", SOURCE, "describe", "--always", "--dirty"], capture_output=True, text=True)
    wanted = re.findall(r"GLIBC_2\.(\d+)", output_of("readelf", "--version-info", *binaries))
    return (
        f"{version}, commit {commit.stdout.strip() or 'unknown'}, {'with' if has_corpus else 'without'} the corpus; "
        f"needs glibc 2.{max(map(int, wanted))} or later\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument("--corpus", default="", help="a folder of public test shaders, with conformance/ in it")
    parser.add_argument("-o", "--output", type=Path, help=f"by default, {NAME}.tar.gz in the build folder")
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    output = arguments.output or build / f"{NAME}.tar.gz"

    with tempfile.TemporaryDirectory(dir=output.parent) as folder:
        bundle = Path(folder, NAME)
        binaries = copy_binaries(build, bundle)
        for original, copy in DATA.items():
            shutil.copytree(SOURCE / original, bundle / copy, ignore=shutil.ignore_patterns("*.?pp", "CMakeLists.txt"))
        shutil.copytree(build / "share/vulkan/explicit_layer.d", bundle / "share/vulkan/explicit_layer.d")
        if arguments.corpus:
            shutil.copytree(Path(arguments.corpus, "conformance"), bundle / "corpus")
        shutil.copy(SOURCE / "bench/gpu_bundle/run", bundle)
        description = describe(binaries, bool(arguments.corpus))
        (bundle / "build.txt").write_text(description)

        packed = Path(folder, "packed")
        with tarfile.open(packed, "w:gz", compresslevel=6) as archive:
            archive.add(bundle, NAME)
        size = packed.stat().st_size
        if size >= LARGEST_ARCHIVE:
            sys.exit(f"the bundle would take {size >> 20} MiB, and must stay under {LARGEST_ARCHIVE >> 20}")
        packed.replace(output)
    print(f"{description}{output}: {size / 2**20:.1f} MiB. Unpack it on the other machine, and start {NAME}/run.")


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"cannot pack the bundle: {error}")
