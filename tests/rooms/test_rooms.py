"""Each folder includes only those that docs/architecture.md lists before it."""

import re
import unittest
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Folders on one floor do not include each other.
FLOORS = (
    ("include",),
    ("base",),
    ("spirv",),
    ("ir",),
    ("frontend", "backend", "validate", "passes"),
    ("api",),
    ("runtime",),
    ("tools",),
)
FLOOR_OF = {room: number for number, floor in enumerate(FLOORS) for room in floor}
# The core, and the layer on top of it, link nothing but the C++ runtime.
CORE = (
    "base/",
    "spirv/",
    "ir/",
    "frontend/reader/",
    "backend/",
    "passes/",
    "api/optimize.",
    "api/reflection/",
    "runtime/layer/",
)
OUTSIDE_THE_CORE = ("validate/", "frontend/glsl/", "frontend/assembly.", "glslang/", "spirv-tools/")
# Only base/ calls it.
OPERATING_SYSTEM = re.compile(
    r"sys/|linux/|csignal|(dirent|dlfcn|fcntl|poll|pthread|sched|signal|spawn|unistd|windows)\.h"
)


def includes(rooms: Iterable[str] = tuple(FLOOR_OF)) -> Iterator[tuple[str, str]]:
    """Each source file with each header that it names."""
    for room in rooms:
        for path in sorted((ROOT / room).rglob("*.[ch]*")):
            if path.suffix in (".cpp", ".hpp", ".h"):
                for header in re.findall(r'^\s*#\s*include\s*([<"][^>"]+)', path.read_text(), re.MULTILINE):
                    yield path.relative_to(ROOT).as_posix(), header


def may_include(file: str, header: str) -> bool:
    """`header` starts with its quote or bracket."""
    is_ours, name = header[0] == '"', header[1:]
    if file.startswith(CORE) and name.startswith(OUTSIDE_THE_CORE):
        return False
    if not is_ours:
        return file.startswith("base/") or not OPERATING_SYSTEM.match(name)
    room, other = file.split("/")[0], name.split("/")[0]
    other = "include" if other == "hone" else other
    return ".." not in name and (other == room or FLOOR_OF.get(other, len(FLOORS)) < FLOOR_OF[room])


class Rooms(unittest.TestCase):
    def test_no_include_goes_the_wrong_way(self) -> None:
        found = list(includes())
        self.assertEqual({file.split("/")[0] for file, _ in found}, set(FLOOR_OF))
        self.assertEqual(
            [f"{file} includes {header[1:]}" for file, header in found if not may_include(file, header)], []
        )

    def test_benchmarks_leave_the_operating_system_to_base(self) -> None:
        calls = [file for file, header in includes(["bench"]) if header[0] == "<" and not may_include(file, header)]
        self.assertEqual(calls, [])

    def test_the_check_refuses_each_wrong_way(self) -> None:
        for file, header in (
            ("base/text.cpp", '"ir/module.hpp'),
            ("frontend/assembly.cpp", '"validate/validator.hpp'),
            ("tools/opt/main.cpp", '"tests/messages.hpp'),
            ("ir/module.cpp", '"ir/../passes/passes.hpp'),
            ("runtime/layer/entry.cpp", '"validate/validator.hpp'),
            ("tools/driver/job.cpp", "<unistd.h"),
            ("passes/specialize.cpp", "<spirv-tools/libspirv.hpp"),
        ):
            self.assertFalse(may_include(file, header), header)


if __name__ == "__main__":
    unittest.main()
