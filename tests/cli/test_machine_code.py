"""`hone report --device` and its benchmark, on a layer that makes statistics up, and on RADV where that is unpacked."""

import json
import os
import unittest
from typing import Any
from unittest import mock

from cli_support import BIN, HEAD, ProgramTest, assembly, fragment

RADV = BIN.parent / "radv/usr"

VERTEX = f"""{HEAD}layout(location = 0) in mat3 basis;
layout(location = 5) in uvec2 pair;
layout(set = 1, binding = 3) uniform Camera {{ mat4 view; }};
void main() {{ gl_Position = view * vec4(basis[1] + basis[2], pair.y); }}
"""


def additions(count: int, name: str = "main") -> str:
    body = "".join(f"%v{i} = OpIAdd %uint %one %one\n" for i in range(count))
    declarations = "%one = OpConstant %uint 1\n%float = OpTypeFloat 32\n%scale = OpSpecConstant %float 1"
    text = assembly(body, annotations="OpDecorate %scale SpecId 7", declarations=declarations)
    return text.replace('"main"', f'"{name}"')


class DeviceTest(ProgramTest):
    def use(self, **variables: str) -> None:
        patch = mock.patch.dict(os.environ, variables)
        patch.start()
        self.addCleanup(patch.stop)

    def report(self, arguments: str, status: int = 0) -> dict[str, Any]:
        return dict(json.loads(self.execute(f"hone report --json {arguments}", status).output)["device"])


class MadeUpStatistics(DeviceTest):
    def setUp(self) -> None:
        super().setUp()
        manifests = str(BIN.parent / "tests/device/manifests")
        self.use(VK_LAYER_PATH=manifests, VK_INSTANCE_LAYERS="VK_LAYER_HONE_statistics")
        for name, before, after in (("helped", 7, 1), ("hurt", 3, 15)):
            self.assemble(f"old/{name}.spv", additions(before))
            self.assemble(f"new/{name}.spv", additions(after))

    def test_text_and_html(self) -> None:
        text = self.execute("hone report --device 0 old new").text
        self.assertIn(
            "total machine instructions: 12 -> 18 (+50.00%)\n  geometric mean of after / before: 1.0000\n"
            "  helped: 1\n  hurt: 1\n    hurt.spv: 4 -> 16 (+300.00%)\n",
            text,
        )
        self.assertIn("  hurt: 1\n    hurt.spv: 32 -> 8 (-75.00%)\n", text)  # fewer waves are worse
        self.assertIn("total machine spills: 2 -> 7 ", text)
        self.assertNotIn("cycles", text)
        self.assertIn('"VGPRs"', self.execute("hone report --html --device 0 old new").text)

    def test_losing_the_wider_code_is_no_gain(self) -> None:
        self.use(STATISTICS_LIKE="intel")
        helped, hurt = self.report("--device 0 old new")["shaders"]
        self.assertEqual(helped["instructions"], {"before": 16, "after": 4})
        self.assertEqual(hurt["instructions"], {"before": 4, "after": 16})
        self.assertEqual(hurt["subgroup_size"], {"before": 16, "after": 8})
        self.assertEqual([hurt[name]["after"] for name in ("spills", "registers", "cycles")], [5, 3, 7])

    def test_an_accident_costs_one_shader(self) -> None:
        for name in ("crash", "hang"):
            self.assemble(f"old/{name}.spv", additions(1))
            self.assemble(f"new/{name}.spv", additions(1, name))
        report = self.report("--device 0 -j1 --timeout 3 old new")
        self.assertEqual([shader["name"] for shader in report["shaders"]], ["helped.spv", "hurt.spv"])
        self.assertEqual(
            [item["reason"] for item in report["not_measured"]],
            ["after: the driver crashed: Aborted", "after: the driver timed out after 3 s"],
        )

    def test_constants_reach_the_driver(self) -> None:
        report = self.report("--device 0 --specialize 7=1 --specialize 7=2 --specialize 99=1 old new")
        self.assertEqual(report["shaders"][0]["statistics"]["Constant"], {"before": 0x40000000, "after": 0x40000000})
        refused = self.report("--device 0 --specialize 7=true old new", 1)
        self.assertIn("is a 32-bit float, which 'true' is not", refused["not_measured"][0]["reason"])
        self.assertIn("need --device", self.execute("hone report --specialize 7=1 old new", 2).errors)

    def test_stages_and_entry_points(self) -> None:
        self.write("a.vert", VERTEX)
        self.write("b.frag", fragment("1", "layout(location = 2) out ivec2 more[2];"))
        self.write("c.geom", "#version 450\nlayout(points) in; layout(points, max_vertices = 1) out; void main() {}")
        self.execute("hone compile -O0 a.vert b.frag c.geom --out-dir in")
        self.assemble("in/d.spv", additions(1).replace('"main"', '"one"\nOpEntryPoint GLCompute %main "two"'))
        report = self.report("--device 0 in in")
        self.assertEqual(
            [(shader["name"], shader["statistics"]["Interface"]["after"]) for shader in report["shaders"]],
            [("a.vert.spv", 4), ("b.frag.spv", 4), ("d.spv (compute one)", 0), ("d.spv (compute two)", 0)],
        )
        self.assertEqual(report["not_measured"][0]["reason"], "it is no compute, fragment or vertex shader")

    def test_benchmark_and_its_kept_statistics(self) -> None:
        # Both optimizers remove every addition.
        line = r"instructions +12" + r" +0\.1768 +2 / 0" * 3
        self.assertRegex(self.execute("hone-bench-machine-code --keep kept old").text, line)
        self.use(STATISTICS_LIKE="intel")
        self.assertRegex(self.execute("hone-bench-machine-code --keep kept old").text, line)
        self.use(STATISTICS_LIKE="amd")
        self.assemble("old/hurt.spv", additions(4))
        self.assertRegex(self.execute("hone-bench-machine-code --keep kept old").text, "instructions +13 ")


class RealDrivers(DeviceTest):
    def test_a_driver_without_statistics_says_so(self) -> None:
        self.assemble("a.spv", additions(1))
        if "llvmpipe" not in self.execute("hone devices").text:
            self.skipTest("needs lavapipe")
        errors = self.execute("hone report --device llvmpipe a.spv a.spv", 1).errors
        self.assertIn("lacks VK_KHR_pipeline_executable_properties", errors)

    def test_only_a_device_loads_vulkan(self) -> None:
        self.assemble("a.spv", additions(1))
        self.use(LD_DEBUG="files")
        self.assertNotIn("libvulkan", self.execute("hone report a.spv a.spv").errors)
        self.assertIn("libvulkan", self.execute("hone report --device none a.spv a.spv", 1).errors)

    @unittest.skipUnless(RADV.exists(), "`./dev bench machine-code` unpacks RADV")
    def test_radv(self) -> None:
        self.write("a.vert", VERTEX)
        for folder, expression in (("old", "x"), ("new", "sin(x) / x.yzwx")):
            self.write("b.frag", fragment(expression, "layout(location = 0) in vec4 x;"))
            self.execute(f"hone compile -O0 a.vert b.frag --out-dir {folder}")
        self.use(
            VK_DRIVER_FILES=str(next(RADV.glob("share/vulkan/icd.d/radeon*"))),
            LD_LIBRARY_PATH=str(next(RADV.glob("lib/*-linux-gnu"))),
            RADV_FORCE_FAMILY="navi21",
        )
        totals = self.report("--device radv old new")["totals"]
        self.assertEqual((totals["instructions"]["shaders"], totals["instructions"]["worst"]), (2, ["b.frag.spv"]))
        for measure in ("registers", "waves", "cycles", "compile_milliseconds"):
            self.assertGreater(totals[measure]["after"], 0, measure)


if __name__ == "__main__":
    unittest.main()
