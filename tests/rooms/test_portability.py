"""The source uses nothing that ties it, or its output, to one compiler or C library."""

import re
import unittest

from test_rooms import FLOOR_OF, ROOT

# What MSVC or Apple's Clang lacks.
EXTENSION = re.compile(r"__u?int128|__builtin_|long double|\bstrtold\b")
# The macros that name a platform or a compiler all start with an underscore.
PLATFORM_TEST = re.compile(r"^\s*#\s*(el)?if.*\b_(?!_cplusplus|_SANITIZE_)\w+")
MAY_TEST_THE_PLATFORM = ("base/", "include/hone/hone.h")
# Their results differ between C libraries. ir/fold/elementary.hpp has Hone's own.
HOST_MATH = re.compile(r"std::(a?(sin|cos|tan)h?|atan2|exp2?|expm1|log(2|10|1p)?|pow|cbrt|hypot|fma|fmin|fmax)[fl]?\(")
MAKES_OUTPUT = ("spirv/", "ir/", "frontend/", "passes/", "backend/", "api/")


def is_portable(file: str, line: str) -> bool:
    return not (
        EXTENSION.search(line)
        or (PLATFORM_TEST.search(line) and not file.startswith((*MAY_TEST_THE_PLATFORM, "tests/")))
        or (HOST_MATH.search(line) and file.startswith(MAKES_OUTPUT))
    )


class Portability(unittest.TestCase):
    def test_every_line_is_portable(self) -> None:
        lines = [
            (path.relative_to(ROOT).as_posix(), line)
            for room in (*FLOOR_OF, "bench", "tests")
            for path in (ROOT / room).rglob("*")
            if path.suffix in (".cpp", ".hpp", ".c", ".h")
            for line in path.read_text().splitlines()
        ]
        self.assertGreater(len(lines), 10000)
        self.assertEqual([(file, line) for file, line in lines if not is_portable(file, line)], [])

    def test_the_check_refuses_each_kind(self) -> None:
        for file, line in (
            ("tests/ir/fold_test.cpp", "using Wide = __uint128_t;"),
            ("base/text.cpp", "return __builtin_bswap32(word);"),
            ("runtime/script/values.hpp", "using Number = long double;"),
            ("tools/hone/main.cpp", "#ifdef _WIN32"),
            ("ir/module.cpp", "#elif defined(__APPLE__)"),
            ("passes/opt/reassociate.cpp", "return std::log2(x);"),
        ):
            self.assertFalse(is_portable(file, line), line)


if __name__ == "__main__":
    unittest.main()
