"""Hone's libshaderc beside the real one: for each function, the same status, bytes and messages."""

import ctypes
import dataclasses
import os
import re
import shlex
import unittest
from collections.abc import Sequence
from pathlib import Path
from unittest import mock

from cli_support import BIN, EMPTY_SHADER, HEAD, ProgramTest, assembly, fragment
from shaderc_library import Product, Resolver, Setting, Shaderc

REAL = Path(os.environ["LIBSHADERC"])
FOLDER = BIN.parent / "lib/hone-shaderc"
# Python cannot load a library that needs a sanitizer's runtime.
IS_SANITIZED = b"__asan_init" in (FOLDER / "libshaderc.so.1").read_bytes()

VERTEX, FRAGMENT, COMPUTE, INFERRED, DEFAULT_VERTEX = 0, 1, 2, 6, 7
OPTIMIZE: Setting = ("set_optimization_level", 2)
AUTO: list[Setting] = [("set_auto_bind_uniforms", 1), ("set_auto_map_locations", 1)]

POSITION = HEAD + "layout(location = 1) in vec4 p;\nvoid main() { gl_Position = max(p, 0.5); }\n"
RESOURCES = fragment(
    "texture(combined, uv) + texture(sampler2D(picture, filtering), u) + b + imageLoad(image, ivec2(0))",
    """uniform sampler2D combined; uniform mediump texture2D picture; uniform mediump sampler filtering;
    uniform U { vec2 u; }; buffer B { vec4 b; }; layout(r32f) uniform highp image2D image; in vec2 uv;""",
)
UNUSED = fragment(
    "twice(u)",
    """layout(binding = 0) uniform U { vec4 u; }; layout(binding = 1) uniform V { vec4 v; };
    layout(location = 0) in vec4 unread; layout(location = 1) out vec4 unwritten;
    vec4 twice(vec4 x) { return x + x; }""",
)
WARNS = HEAD + "#extension GL_made_up : enable\nvoid main() {}\n"
LIMITS = fragment("gl_MaxDrawBuffers, gl_MaxVertexAttribs, gl_MaxVaryingVectors, gl_MaxAtomicCounterBufferSize")
NESTED = fragment("A + B", '#include "a.h"\n#include <b.h>')

CASES: list[tuple[str, int, Sequence[Setting] | None]] = [
    (POSITION, VERTEX, None),
    (POSITION, VERTEX, [("set_invert_y", 1), ("set_nan_clamp", 1)]),
    (POSITION, VERTEX, [("set_nan_clamp", 1), ("set_nan_clamp", 0), OPTIMIZE, ("set_optimization_level", 0)]),
    (POSITION, VERTEX, [("set_generate_debug_info",)]),
    (POSITION, VERTEX, [("set_forced_version_profile", 320, 3)]),
    (POSITION, VERTEX, [("set_source_language", 1), ("set_source_language", 0), ("set_max_id_bound", 2)]),
    *((POSITION, VERTEX, [("set_target_env", 0, version)]) for version in (0, 1 << 22 | 1 << 12, 1 << 22 | 3 << 12, 7)),
    (POSITION, VERTEX, [("set_target_spirv", 0x10300)]),
    (POSITION, VERTEX, [("set_target_env", 0, 1 << 22 | 2 << 12), ("set_target_spirv", 0x10400)]),
    ("#version 310 es\n#pragma shader_stage(compute)\nvoid main() {}\n", DEFAULT_VERTEX, []),
    ("#version 310 es\n#pragma shader_stage(compute)\nvoid main() {}\n", INFERRED, []),
    ("#version 310 es\n#pragma shader_stage(compute)\nvoid main() {}\n", FRAGMENT, []),
    (
        fragment("X Y"),
        FRAGMENT,
        [("add_macro_definition", *row) for row in ((b"X", 1, b"1", 1), (b"Xx", 1, b"23", 1), (b"Y", 1, 0, 0))],
    ),
    (WARNS, FRAGMENT, []),
    (WARNS, FRAGMENT, [("set_suppress_warnings",)]),
    (WARNS, FRAGMENT, [("set_warnings_as_errors",)]),
    (WARNS, FRAGMENT, [("set_warnings_as_errors",), ("set_suppress_warnings",)]),
    (HEAD + "void main() { x; y; }\n", FRAGMENT, []),
    (HEAD + "void f();\nvoid main() { f(); }\n", FRAGMENT, []),
    (NESTED, FRAGMENT, []),
    (LIMITS, FRAGMENT, []),
    (LIMITS, FRAGMENT, [("set_limit", 11, 3), ("set_limit", 4, 5), ("set_limit", 13, 6), ("set_limit", 77, 64)]),
    (RESOURCES, FRAGMENT, AUTO),
    (RESOURCES, FRAGMENT, [*AUTO, ("set_auto_combined_image_sampler", 1)]),
    (RESOURCES, FRAGMENT, [*AUTO, *(("set_binding_base", kind, 10 + 10 * kind) for kind in range(6))]),
    (
        RESOURCES,
        FRAGMENT,
        [*AUTO, *(("set_binding_base_for_stage", stage, 3 + stage, 9) for stage in (VERTEX, FRAGMENT))],
    ),
    (RESOURCES, FRAGMENT, [*AUTO, ("set_hlsl_register_set_and_binding", b"t0", b"1", b"2")]),
    (RESOURCES, FRAGMENT, [*AUTO, ("set_hlsl_register_set_and_binding_for_stage", FRAGMENT, b"t0", b"1", b"2")]),
    (UNUSED, FRAGMENT, [("set_hlsl_io_mapping", 1), ("set_hlsl_functionality1", 1), ("set_hlsl_16bit_types", 1)]),
    (fragment("b, a", "layout(binding = 0) uniform U { float a; vec3 b; };"), FRAGMENT, [("set_hlsl_offsets", 1)]),
    (fragment("tint", "uniform vec4 tint;"), FRAGMENT, [("set_vulkan_rules_relaxed", 1)]),
]


@unittest.skipIf(IS_SANITIZED, "the library is built with a sanitizer")
class HoneTest(ProgramTest):
    ours: Shaderc

    @classmethod
    def setUpClass(cls) -> None:
        cls.ours = Shaderc(str(FOLDER / "libshaderc_shared.so.1"))


@unittest.skipUnless(REAL.exists(), "libshaderc is not installed")
class LikeLibshaderc(HoneTest):
    real: Shaderc

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        try:
            cls.real = Shaderc(str(REAL))
        except OSError as error:  # Debian 12's has undefined symbols
            raise unittest.SkipTest(f"the real library cannot be loaded: {error}") from error

    def both(
        self,
        source: str,
        kind: int,
        settings: Sequence[Setting] | None,
        form: str = "spv",
        resolver: Resolver | None = None,
    ) -> tuple[Product, Product]:
        if not all(self.real.has(f"compile_options_{setting[0]!s}") for setting in settings or ()):
            self.skipTest("the real library is too old")
        ours, real = (
            side.compile(source, kind, settings, form=form, resolver=resolver) for side in (self.ours, self.real)
        )
        return ours, real

    def test_it_exports_every_function_and_nothing_else(self) -> None:
        def exports(path: Path) -> set[str]:
            return set(self.execute(f"nm -D --defined-only -j {shlex.quote(str(path))}").text.split())

        wanted = {name for name in exports(REAL) if name.startswith("shaderc_")}
        for name in ("libshaderc.so.1", "libshaderc_shared.so.1"):
            ours = exports(FOLDER / name)
            self.assertLessEqual(wanted, ours)
            self.assertEqual([symbol for symbol in ours if not symbol.startswith("shaderc_")], [])

    def test_each_setting(self) -> None:
        for source, kind, settings in CASES:
            with self.subTest(settings=settings, source=source):
                self.assertEqual(*self.both(source, kind, settings))

    def test_each_kind(self) -> None:
        # Each stage takes the one line that it needs.
        layouts = ["", "layout(points) in; layout(points, max_vertices = 1) out;", "layout(vertices = 1) out;"]
        layouts += ["layout(triangles) in;", "layout(points, max_vertices = 1, max_primitives = 1) out;"]
        head = "#version 460\n#extension GL_EXT_mesh_shader : enable\n"
        for kind in range(30):
            layout = layouts[{3: 1, 10: 1, 4: 2, 11: 2, 5: 3, 12: 3, 27: 4, 29: 4}.get(kind, 0)]
            source = (head if kind >= 26 else "#version 460\n") + layout + "void main() {}\n"
            ours, real = self.both(source, kind, [("set_target_env", 0, 1 << 22 | 2 << 12)])
            self.assertEqual((ours.status, ours.content), (real.status, real.content), kind)
            self.assertEqual(ours.status, 1 if kind in (INFERRED, 13) else 0, kind)

    def test_each_form(self) -> None:
        self.assertEqual(*self.both(POSITION, VERTEX, [], form="spv_assembly"))
        self.assertEqual(*self.both(WARNS, INFERRED, [], form="preprocessed_text"))
        self.assertEqual(*self.both(HEAD + "#error stop\n", VERTEX, [], form="preprocessed_text"))
        self.assertEqual(self.ours.compile(POSITION, VERTEX, name=None), self.real.compile(POSITION, VERTEX, name=None))
        for text in (assembly(), assembly("OpNonsense")):
            for settings in (None, [("set_target_env", 0, 1 << 22 | 2 << 12)]):
                self.assertEqual(*self.both(text, 0, settings, form="assembled"))

    def test_includes(self) -> None:
        files = {b"a.h": b'#include "c.h"\n#define A 1', b"b.h": b"#define B 2\n", b"c.h": b"\n"}
        asked: list[object] = []

        def resolve(name: bytes, kind: int, includer: bytes, depth: int) -> tuple[bytes, bytes]:
            asked.append((name, kind, includer, depth))
            is_found = name in files and (name != b"c.h" or kind == 1)
            return (b"found/" + name, files[name]) if is_found else (b"", b"no such file, kind %d" % kind)

        for form, missing in (("spv", None), ("preprocessed_text", None), ("spv", b"b.h")):
            files.pop(missing or b"", None)
            asked.clear()
            ours, real = self.both(NESTED, FRAGMENT, [], form=form, resolver=resolve)
            self.assertEqual(asked[: len(asked) // 2], asked[len(asked) // 2 :])
            self.assertEqual(self.ours.unreleased, {})
            self.assertEqual((ours.content, ours.messages.split("\n")[0]), (real.content, real.messages.split("\n")[0]))

    def test_optimizing_leaves_the_same_interface(self) -> None:
        cases: list[list[Setting]] = [
            [OPTIMIZE],
            [("set_optimization_level", 1)],
            [OPTIMIZE, ("set_generate_debug_info",)],
        ]
        for settings in (*cases, [OPTIMIZE, ("set_preserve_bindings", 1)]):
            with self.subTest(settings):
                results = []
                for product in self.both(UNUSED, FRAGMENT, settings):
                    self.write("a.spv", product.content)
                    text = self.disassemble("a.spv")
                    results.append((self.reflect("a.spv"), re.findall("OpFunctionCall|OpName %main", text)))
                self.assertEqual(results[0], results[1])

    def test_a_bound_on_ids(self) -> None:
        for bound, status in ((4, 2), (1000, 0)):
            for product in self.both(POSITION, VERTEX, [OPTIMIZE, ("set_max_id_bound", bound)]):
                self.assertEqual(product.status, status)

    def test_versions(self) -> None:
        def answers(library: Shaderc) -> list[object]:
            first, second = ctypes.c_int(), ctypes.c_int()
            library.call("get_spv_version", ctypes.byref(first), ctypes.byref(second))
            found: list[object] = [(first.value, second.value)]
            for text in (b"450", b"450core", b"310es", b"310 es", b"150compatibility", b"451", b"450x", b"es", b""):
                is_valid = library.call("parse_version_profile", text, ctypes.byref(first), ctypes.byref(second)) & 0xFF
                found.append(is_valid and (first.value, second.value))
            return found

        self.assertEqual(answers(self.ours), answers(self.real))

    @unittest.skipUnless((REAL.parents[1] / "include/shaderc/shaderc.hpp").exists(), "shaderc.hpp is not installed")
    def test_a_built_program_switches_by_its_library_path(self) -> None:
        self.write(
            "main.cpp",
            """#include <cstdio>
            #include <shaderc/shaderc.hpp>
            int main() {
              shaderc::CompileOptions options;
              options.SetTargetEnvironment(shaderc_target_env_opengl, 0);
              const auto result = shaderc::Compiler().CompileGlslToSpv("", shaderc_vertex_shader, "a", options);
              std::puts(result.GetErrorMessage().c_str());
            }""",
        )
        linking = [str(REAL), f"-Wl,--enable-new-dtags,--allow-shlib-undefined,-rpath,{REAL.parent}"]
        self.execute(
            shlex.join([os.environ["CXX"], "-std=c++17", f"-I{REAL.parents[1]}/include", "main.cpp", *linking])
        )
        self.assertNotIn("Hone", self.execute("./a.out").text)
        self.assertIn(
            "Hone's libshaderc", self.execute(shlex.join(["env", f"LD_LIBRARY_PATH={FOLDER}", "./a.out"])).text
        )


class HoneAlone(HoneTest):
    def test_what_it_does_not_do_is_an_error_that_says_so(self) -> None:
        cases: list[tuple[list[Setting], str]] = [
            ([("set_source_language", 1)], "HLSL"),
            ([("set_target_env", 1, 450)], "OpenGL"),
            ([*AUTO, ("set_hlsl_io_mapping", 1)], "HLSL registers"),
            ([("set_target_spirv", 0x20000)], "SPIR-V version"),
        ]
        for settings, cause in cases:
            product = self.ours.compile(EMPTY_SHADER, COMPUTE, settings)
            self.assertEqual(dataclasses.replace(product, messages=""), Product(2, b"", "", 0, 1))
            self.assertIn(cause, product.messages)

    def test_options_from_the_environment(self) -> None:
        plain = self.ours.compile(UNUSED, FRAGMENT, form="spv_assembly").content
        with mock.patch.dict(os.environ, HONE_OPTIONS="-O"):
            optimized = self.ours.compile(UNUSED, FRAGMENT, form="spv_assembly").content
        self.assertEqual(
            (b"OpFunctionCall" in plain, b"OpFunctionCall" in optimized, b"OpName" in optimized), (True, False, True)
        )
        with mock.patch.dict(os.environ, HONE_OPTIONS="--nonsense"):
            self.assertIn("HONE_OPTIONS", self.ours.compile(UNUSED, FRAGMENT).messages)

    def test_compiling_inside_an_include_callback(self) -> None:
        inner: list[Product] = []
        header = b"#define A 1\n#define B 2\n"

        def resolve(name: bytes, *_: object) -> tuple[bytes, bytes]:
            inner.append(self.ours.compile(UNUSED, FRAGMENT, [OPTIMIZE]))
            return name, header

        plain = self.ours.compile(NESTED, FRAGMENT, resolver=lambda name, *_: (name, header))
        self.assertEqual((plain.status, self.ours.compile(NESTED, FRAGMENT, resolver=resolve)), (0, plain))
        self.assertEqual([product.status for product in inner], [0, 0])


if __name__ == "__main__":
    unittest.main()
