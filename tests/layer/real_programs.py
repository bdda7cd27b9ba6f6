#!/usr/bin/env python3
"""Runs unmodified Vulkan programs with and without Hone's layer, and fails unless they give the same results."""

from __future__ import annotations

import argparse
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

PIGLIT_SAMPLE = 1000
PIGLIT_OPTIONS = {"arb_gpu_shader_int64": ["--lower=int64"], "arb_gpu_shader_fp64": ["--lower=float64"], "glsl": []}
ZINK = {
    "MESA_LOADER_DRIVER_OVERRIDE": "zink",
    "LIBGL_ALWAYS_SOFTWARE": "1",
    "PIGLIT_PLATFORM": "surfaceless_egl",
    "MESA_SHADER_CACHE_DISABLE": "true",
    "GALLIVM_PERF": "nopt",  # each shader runs once, so LLVM's optimizer only costs time
}


class Mismatch(Exception):
    """A program is missing, failed, or behaved differently under the layer."""


@dataclass
class Layered:
    """Builds `hone exec` command lines, and adds up the summaries of the runs."""

    hone: Path
    options: Sequence[str] = ()
    counts: Counter[str] = field(default_factory=Counter)

    def command(self, program: Sequence[str]) -> list[str]:
        return [str(self.hone), "exec", "--summary", *self.options, "--", *program]

    def add_summaries(self, log: str) -> None:
        for summary in re.findall(r"^hone: summary: (.*)$", log, re.MULTILINE):
            for number, what in re.findall(r"(\d+) ([a-z]+(?: [a-z]+)?)", summary):
                self.counts[what] += int(number)

    def report(self, name: str, outcome: str) -> None:
        shown = ("rewritten", "specialized", "lowered", "passed through", "failed", "cached", "ms")
        print(f"{name}: {outcome}; " + ", ".join(f"{self.counts[what]} {what}" for what in shown), flush=True)
        if not self.counts["rewritten"] or self.counts["passed through"] or self.counts["failed"]:
            raise Mismatch(f"{name}: the layer did not rewrite every shader")
        if any(option.startswith("--lower") for option in self.options) and not self.counts["lowered"]:
            raise Mismatch(f"{name}: no shader used the lowered type")

    def report_second_launch(self, name: str, first: Layered) -> None:
        self.report(f"{name}, launched again", "the same")
        if self.counts["parsed"] or self.counts["bytes out"] != first.counts["bytes out"]:
            raise Mismatch(f"{name}: the second launch did not get the first one's shaders from the cache")


def require(program: str, package: str) -> str:
    path = shutil.which(program)
    if not path:
        raise Mismatch(f"{program} is not installed; it comes with {package}")
    return path


def run(command: Sequence[str], environment: dict[str, str]) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise Mismatch(f"exit status {done.returncode} from {' '.join(command)}\n{done.stdout}{done.stderr}")
    return done


def launch_twice(name: str, hone: Path, options: Sequence[str], launch: Callable[[Layered], str]) -> None:
    """`launch` checks one run of the program, and says what it found."""
    first, second = Layered(hone, options), Layered(hone, options)
    first.report(name, launch(first))
    launch(second)
    second.report_second_launch(name, first)


def check_vkcube(arguments: argparse.Namespace) -> None:
    vkcube = [require("vkcube", "Debian's vulkan-tools"), "--c", "100"]

    def spin(layered: Layered) -> str:
        done = run([require("xvfb-run", "Debian's xvfb and xauth"), "-a", *layered.command(vkcube)], {})
        log = done.stdout + done.stderr
        if "Validation Error" in log:
            raise Mismatch(f"vkcube: validation errors\n{log}")
        layered.add_summaries(log)
        return "100 frames with no validation error"

    launch_twice("vkcube", arguments.hone, ["--validate"], spin)


def check_ffmpeg(arguments: argparse.Namespace) -> None:
    ffmpeg = [require(arguments.ffmpeg, "conda-forge's ffmpeg"), "-v", "error", "-y"]
    environment = {"MESA_SHADER_CACHE_DISABLE": "true"}
    if arguments.ffmpeg_drivers:
        environment["VK_DRIVER_FILES"] = arguments.ffmpeg_drivers
    source = ["-f", "lavfi", "-i", "testsrc2=size=256x256:rate=5:duration=1,format=yuv420p"]
    on_device = [*ffmpeg, "-init_hw_device", "vulkan", *source]
    checksum = ["-f", "md5", "-"]
    original = run([*ffmpeg, *source, *checksum], {}).stdout

    def encode(layered: Layered) -> str:
        video = str(arguments.work / "ffv1.mkv")
        command = [*on_device, "-vf", "hwupload", "-c:v", "ffv1_vulkan", video]
        layered.add_summaries(run(layered.command(command), environment).stderr)
        if run([*ffmpeg, "-i", video, *checksum], {}).stdout != original:
            raise Mismatch("ffv1_vulkan: the decoded frames differ from the source")
        return f"lossless, {original.strip()}"

    launch_twice("ffv1_vulkan", arguments.hone, ["--lower=int64"], encode)

    filtering = [*on_device, "-vf", "hwupload,nlmeans_vulkan=s=10:r=5:t=1,hwdownload,format=yuv420p", *checksum]
    expected = run(filtering, environment).stdout

    def denoise(layered: Layered) -> str:
        done = run(layered.command(filtering), environment)
        if done.stdout != expected or expected == original:
            raise Mismatch(f"nlmeans_vulkan: {done.stdout.strip()} with the layer, {expected.strip()} without")
        layered.add_summaries(done.stderr)
        return f"the same {expected.strip()}"

    launch_twice("nlmeans_vulkan", arguments.hone, ["--lower=int64"], denoise)


def find_piglit() -> Path:
    for runner in Path("/usr/lib").glob("*/piglit/bin/shader_runner"):
        return runner.parents[1]
    raise Mismatch("piglit is not installed; it comes with Debian's piglit")


def piglit_tests(piglit: Path) -> dict[str, list[str]]:
    """All the 64-bit integer execution tests, and even samples of those for doubles and for GLSL."""

    def matching(suite: str) -> list[str]:
        found = piglit.glob(f"*tests/spec/{suite}/execution/**/*.shader_test")
        return sorted(str(path.relative_to(piglit)) for path in found)

    def sample(suite: str) -> list[str]:
        tests = matching(suite)
        return [tests[index * len(tests) // PIGLIT_SAMPLE] for index in range(PIGLIT_SAMPLE)]

    return {
        "arb_gpu_shader_int64": matching("arb_gpu_shader_int64"),
        "arb_gpu_shader_fp64": sample("arb_gpu_shader_fp64"),
        "glsl": sample("glsl-[0-9]*"),
    }


def run_piglit(piglit: Path, tests: Sequence[str], jobs: int, layered: Layered | None) -> dict[str, str]:
    def run_one(test: str) -> str:
        command = [str(piglit / "bin/shader_runner"), str(piglit / test), "-auto", "-fbo"]
        if layered:
            command = layered.command(command)
        try:
            done = subprocess.run(command, env=os.environ | ZINK, capture_output=True, timeout=300, check=False)
        except subprocess.TimeoutExpired:
            return 'PIGLIT: {"result": "timeout" }'
        return (done.stdout + done.stderr).decode(errors="replace")

    results = {}
    with ThreadPoolExecutor(jobs) as pool:
        for test, log in zip(tests, pool.map(run_one, tests), strict=True):
            verdict = re.search(r'PIGLIT: {"result": "(\w+)"', log)
            results[test] = verdict[1] if verdict else "crash"
            if layered:
                layered.add_summaries(log)
    return results


def check_piglit(arguments: argparse.Namespace) -> None:
    piglit = find_piglit()
    for suite, tests in piglit_tests(piglit).items():
        layered = Layered(arguments.hone, PIGLIT_OPTIONS[suite])
        results = run_piglit(piglit, tests, arguments.jobs, layered)
        # A test checks its own result, so only one that does not pass needs a run without the layer.
        baseline = run_piglit(piglit, [test for test in tests if results[test] != "pass"], arguments.jobs, None)
        if changed := [f"{test}: {was} -> {results[test]}" for test, was in baseline.items() if was != results[test]]:
            raise Mismatch(f"piglit {suite}: {len(changed)} results changed\n" + "\n".join(changed))
        verdicts = ", ".join(f"{count} {verdict}" for verdict, count in Counter(results.values()).most_common())
        layered.report(f"piglit {suite}", f"{verdicts}, none worse than without the layer")


CHECKS: dict[str, Callable[[argparse.Namespace], None]] = {
    "vkcube": check_vkcube,
    "ffmpeg": check_ffmpeg,
    "piglit": check_piglit,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", help=f"any of {', '.join(CHECKS)}; all by default")
    parser.add_argument("--hone", type=Path, required=True, help="the hone executable")
    parser.add_argument("--work", type=Path, required=True, help="a folder for outputs and caches")
    parser.add_argument("--ffmpeg", default="ffmpeg", help="an ffmpeg built with Vulkan")
    parser.add_argument("--ffmpeg-drivers", help="the folder of Vulkan driver manifests for ffmpeg")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="piglit tests to run at once")
    arguments = parser.parse_args()
    if unknown := set(arguments.programs) - set(CHECKS):
        parser.error(f"unknown program: {', '.join(sorted(unknown))}")
    # Every run starts with empty caches, and none is the user's.
    caches = arguments.work.resolve() / "caches"
    shutil.rmtree(caches, ignore_errors=True)
    caches.mkdir(parents=True)
    os.environ["XDG_CACHE_HOME"] = str(caches)

    status = 0
    for name in arguments.programs or CHECKS:
        try:
            CHECKS[name](arguments)
        except Mismatch as mismatch:
            print(f"FAILED: {mismatch}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
