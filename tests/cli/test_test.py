"""hone test and hone devices."""

import json
import os
import resource
import select
import signal
import struct
import subprocess
import unittest
import zlib
from typing import Any
from xml.etree import ElementTree

from cli_support import ProgramTest

DATA = """#!amber
BUFFER i DATA_TYPE int32 DATA 1 -2 3 END
BUFFER j DATA_TYPE int32 DATA 1 -2 9 END
BUFFER f DATA_TYPE vec2<float> DATA 10 20 nan inf END
BUFFER u DATA_TYPE uint64 DATA 0xffffffffffffffff END
IMAGE p FORMAT B8G8R8A8_UNORM DIM_2D WIDTH 2 HEIGHT 1 DATA 30 20 10 255  30 20 200 255 END
IMAGE q FORMAT B8G8R8A8_UNORM DIM_2D WIDTH 2 HEIGHT 1 DATA 30 20 200 255  30 20 10 255 END
IMAGE r FORMAT B8G8R8A8_UNORM DIM_2D WIDTH 2 HEIGHT 1 FILL 0
"""
PROBED = "[require]\nfbsize 4 2\n[test]\nclear color 1 0 0.2 1\nclear\nssbo 0 subdata float 0 1 2\ntolerance 1%\n"

# An expectation that holds, a similar one that does not, and what the failure must say.
AMBER_EXPECTATIONS = [
    ("i IDX 0 EQ 1 -2 3", "i IDX 4 EQ -2 4", "i: at byte 8, value 1: expected 4, actual 3 (1 of 2 values differ)"),
    ("i IDX 0 NE 2", "i IDX 0 NE 1", "expected other than 1, actual 1"),
    ("i IDX 4 LT 0", "i IDX 4 LT -2", "expected less than -2, actual -2"),
    ("i IDX 4 LE -2", "i IDX 4 LE -3", "expected at most -3"),
    ("u IDX 0 GT 1", "i IDX 0 GT 1", "expected more than 1"),
    ("i IDX 0 GE 1", "i IDX 0 GE 2", "expected at least 2"),
    ("u IDX 0 EQ -1", "u IDX 0 EQ 0xfffffffffffffffe", "expected 18446744073709551614, actual 18446744073709551615"),
    ("f IDX 0 EQ 10 20", "f IDX 0 EQ 10.000001", "expected 10.000001, actual 10"),
    ("f IDX 8 EQ nan inf", "f IDX 8 TOLERANCE 1000 EQ 0", "actual nan"),
    ("f IDX 0 TOLERANCE 1 3 EQ 11 23", "f IDX 0 TOLERANCE 3 1 EQ 11 23", "expected 23 within 1, actual 20"),
    ("f IDX 0 TOLERANCE 10% EQ 11", "f IDX 0 TOLERANCE 5% EQ 11", "within 5%"),
    (
        "p IDX 0 0 SIZE 1 1 EQ_RGB 10 20 30",
        "p IDX 0 0 SIZE 2 1 EQ_RGB 10 20 30",
        "(1, 0): expected 10 20 30, actual 200",
    ),
    ("p IDX 0 0 SIZE 1 1 EQ_RGBA 10 20 30 255", "p IDX 0 0 SIZE 1 1 EQ_RGBA 10 20 30 254", "actual 10 20 30 255"),
    ("p IDX 1 0 SIZE 1 1 EQ_RGB 205 20 30 TOLERANCE 5%", "p IDX 1 0 SIZE 1 1 EQ_RGB 220 20 30 TOLERANCE 5%", "220"),
    ("i EQ_BUFFER i", "i EQ_BUFFER j", "at byte 8: expected 9 as in j, actual 3"),
    ("i RMSE_BUFFER j TOLERANCE 3.5", "i RMSE_BUFFER j TOLERANCE 3.4", "root mean square error is 3.4641"),
    ("p EQ_HISTOGRAM_EMD_BUFFER q TOLERANCE 0", "p EQ_HISTOGRAM_EMD_BUFFER r TOLERANCE 0.9", "histograms is 0.996"),
    ("i IDX 8 EQ 3", "i IDX 8 EQ 3 0", "end past the 12 bytes of i"),
    ("p IDX 1 0 SIZE 1 1 EQ_RGB 200 20 30", "p IDX 1 0 SIZE 2 1 EQ_RGB 200 20 30", "outside the 2x1 pixels"),
    ("p EQ_BUFFER p", "p EQ_BUFFER i", "must have one type"),
]
VKSCRIPT_EXPECTATIONS = [
    ("probe all rgb 1 0 0.2", "probe all rgb 1 0 0.3", "(0, 0): expected 1 0 0.3, actual 1 0 0.2 (8 of 8 pixels"),
    ("probe rgba (3, 1) (1, 0, 0.2, 1)", "probe rgba (3, 1) (1, 0, 0.2, 0)", "pixel (3, 1)"),
    ("probe rect rgb (1, 0, 2, 2) (1, 0, 0.201)", "probe rect rgb (1, 0, 2, 2) (1, 0, 0.21)", "4 of 4 pixels"),
    ("relative probe rgb (0.5, 0.5) (1, 0, 0.2)", "relative probe rgb (0.5, 0.5) (0, 0, 0)", "pixel (2, 1)"),
    ("probe ssbo float 0 0 == 1 2", "probe ssbo float 0 0 == 1 2.01", "at byte 4"),
    ("probe ssbo float 0 4 ~= 2.01", "probe ssbo float 0 4 ~= 2.1", "within 1%"),
    ("probe ssbo float 0 0 != 2", "probe ssbo float 0 0 != 1", "other than"),
    ("probe ssbo float 0 0 < 2", "probe ssbo float 0 0 < 1", "less than"),
    ("probe ssbo float 0 0 <= 1", "probe ssbo float 0 0 <= 0", "at most"),
    ("probe ssbo float 0 0 > 0", "probe ssbo float 0 0 > 1", "more than"),
    ("probe ssbo float 0 0 >= 1", "probe ssbo float 0 0 >= 2", "at least"),
]

PASSING = DATA + "EXPECT i IDX 0 EQ 1\n"
FAILING = DATA + "EXPECT p IDX 0 0 SIZE 2 1 EQ_RGB 10 20 30\n"
UNSUPPORTED = "#!amber\nDEVICE_EXTENSION VK_NONE_such\n"
ENDLESS = DATA + "REPEAT 4000000000\nEXPECT p EQ_HISTOGRAM_EMD_BUFFER q TOLERANCE 0\nEND\n"
INT64_VERTEX = """[vertex shader]
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(location = 0) in int64_t one;
layout(location = 1) in u64vec3 three;
layout(binding = 0) buffer Seen { u64vec4 seen; };
void main() { seen = u64vec4(one, three); gl_Position = vec4(0); gl_PointSize = 1; }
[vertex data]
0/R64_SINT 1/R64G64B64_UINT
-5 0x100000002 0x300000004 0x500000006
[test]
ssbo 0 32
draw arrays POINT_LIST 0 1
probe ssbo i64vec4 0 0 == -5 0x100000002 0x300000004 0x500000006
"""
WILD_STORE = """[compute shader]
#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
layout(buffer_reference) buffer Cell { uint value; };
layout(push_constant) uniform Push { uvec2 address; };
void main() { Cell(address).value = 1; }
[test]
uniform uvec2 0 16 0
compute 1 1 1
"""


class TestCommand(ProgramTest):
    def results(self, arguments: str, status: int) -> dict[str, dict[str, Any]]:
        self.execute(f"hone test -j1 --json results.json {arguments}", status)
        return {test["path"]: test for test in json.loads(self.read("results.json"))["tests"]}

    def test_each_kind_of_expectation_can_fail(self) -> None:
        cases = [(DATA, f"EXPECT {good}", f"EXPECT {bad}", text) for good, bad, text in AMBER_EXPECTATIONS]
        cases += [(PROBED, *case) for case in VKSCRIPT_EXPECTATIONS]
        for number, (start, good, bad, _) in enumerate(cases):
            self.write(f"s/{number}.amber", f"{start}{good}\n{bad}\n")
        results = self.results("--native s", 1)
        for number, (start, _, bad, text) in enumerate(cases):
            with self.subTest(bad):
                result = results[f"s/{number}.amber"]
                self.assertEqual((result["result"], result["line"]), ("failed", start.count("\n") + 2))
                self.assertIn(text, result["message"])

    def test_reports_and_exit_status(self) -> None:
        odd = 's/<a&"b">\x01\udcff.amber'
        for name, text in {"s/deep/a.vkscript": PASSING, odd: FAILING, "s/c.amber": UNSUPPORTED, "s/d.txt": ""}.items():
            self.write(name, text)
        run = self.execute("hone test -j2 s s/c.amber --junit r.xml --json r.json", 1)
        output = run.output.decode(errors="replace")
        self.assertEqual(output.splitlines()[-1], "1 passed, 1 failed, 1 skipped")
        self.assertIn("SKIP s/c.amber: unsupported, needs VK_NONE_such", output)
        self.assertIn(".amber:9: p: at pixel (1, 0)", output)
        self.assertIn("The driver's fault", output)
        cases = ElementTree.fromstring(self.read("r.xml")).iter("testcase")
        self.assertEqual(
            {case.get("name"): [child.tag for child in case] for case in cases},
            {'s/<a&"b">?\ufffd.amber': ["failure"], "s/c.amber": ["skipped"], "s/deep/a.vkscript": []},
        )
        self.assertEqual(json.loads(self.read("r.json"))["tests"][0]["path"], odd.replace("\udcff", "\ufffd"))
        filtered = self.execute("hone test s --filter 'deep/*.vk' --filter /c.")
        self.assertEqual(filtered.text.splitlines()[-1], "1 passed, 0 failed, 1 skipped")

    def test_a_failed_image_is_written_and_can_be_loaded(self) -> None:
        self.write("a.amber", FAILING)
        result = self.results("a.amber", 1)["a.amber"]
        self.write(
            "b.amber",
            f"#!amber\nBUFFER a FORMAT R8G8B8A8_UNORM FILE PNG {result['actual_image']}\n"
            f"BUFFER d FORMAT R8G8B8A8_UNORM FILE PNG {result['difference_image']}\n"
            "EXPECT a IDX 0 EQ 10 20 30 255 200 20 30 255\nEXPECT d IDX 0 EQ 0 0 0 255 255 0 0 255\n",
        )
        self.execute("hone test b.amber")

    def test_pictures_of_no_failure_go_but_a_link_stays(self) -> None:
        self.write("s/a.amber", DATA + "EXPECT p IDX 0 0 SIZE 1 1 EQ_RGB 99 99 99 TOLERANCE 1\n")
        (self.folder / "elsewhere").mkdir()
        (self.folder / "link").symlink_to("elsewhere")
        self.execute("hone test --images link s")
        self.assertEqual(list((self.folder / "link").iterdir()), [])

    def test_a_picture_on_a_full_disk_is_reported(self) -> None:
        self.write("a.amber", FAILING)
        (self.folder / "a.amber.actual.png").symlink_to("/dev/full")
        result = self.results("--images . a.amber", 1)["a.amber"]
        self.assertIn("cannot write './a.amber.actual.png': No space left", result["message"])
        self.assertNotIn("actual_image", result)

    def test_a_report_that_fails_halfway_leaves_the_old_one(self) -> None:
        self.write("a.amber", UNSUPPORTED)
        self.write("r.json", "old")
        done = subprocess.run(
            self.command("hone test a.amber --json r.json"),
            cwd=self.folder,
            env=os.environ | {"MESA_SHADER_CACHE_DISABLE": "true"},
            capture_output=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40, 40)),
        )
        self.assertIn(b"cannot write 'r.json'", done.stderr)
        self.assertEqual((done.returncode, self.files(), self.read("r.json")), (1, {"a.amber", "r.json"}, b"old"))

    def test_a_run_that_is_cut_short_leaves_no_worker_and_no_report(self) -> None:
        self.write("endless.amber", ENDLESS)
        self.write("skipped.amber", UNSUPPORTED)
        command = self.command("hone test -j2 --timeout 600 --junit r.xml endless.amber skipped.amber")
        for ending in (signal.SIGTERM, signal.SIGKILL, "closed pipe"):
            pipe = subprocess.PIPE
            with self.subTest(ending), subprocess.Popen(command, cwd=self.folder, stdout=pipe, stderr=pipe) as run:
                assert run.stdout and run.stderr
                if isinstance(ending, str):
                    run.stdout.close()
                else:
                    self.assertIn(b"SKIP", run.stdout.readline())
                    run.send_signal(ending)
                self.assertEqual(run.wait(300), 1 if isinstance(ending, str) else -ending)
                # The workers share standard error, which hangs up when the last of them ends.
                hang_up = select.poll()
                hang_up.register(run.stderr, select.POLLHUP)
                self.assertTrue(hang_up.poll(300_000))
                self.assertEqual(self.files(), {"endless.amber", "skipped.amber"})

    def test_lowered_shaders_get_their_vertex_data_as_words(self) -> None:
        self.write("a.vkscript", INT64_VERTEX)
        self.assertEqual(self.results("--validate --lower=int64 a.vkscript", 0)["a.vkscript"]["result"], "passed")

    def test_a_png_file_cannot_ask_for_huge_memory(self) -> None:
        header = b"IHDR" + struct.pack(">IIBBBBB", 900_000, 900_000, 8, 6, 0, 0, 0)
        chunk = struct.pack(">I", 13) + header + struct.pack(">I", zlib.crc32(header))
        self.write("huge.png", b"\x89PNG\r\n\x1a\n" + chunk + b"\0\0\0\1IDAT")
        self.write("a.amber", "#!amber\nBUFFER a FORMAT R8G8B8A8_UNORM FILE PNG huge.png\n")
        self.assertIn("past the limit", self.results("a.amber", 1)["a.amber"]["message"])

    def test_scripts_that_cannot_run(self) -> None:
        self.write("s/typo.amber", "#!amber\n\nSHADER compute s GLSL\n#version 310 es\nvoid main() { typo; }\nEND\n")
        self.write(
            "s/entry.amber",
            "[compute shader]\n#version 310 es\nvoid main() {}\n[test]\ncompute entrypoint other\ncompute 1 1 1\n",
        )
        self.write("s/hlsl.amber", "#!amber\nSHADER compute s HLSL\nEND\n")
        self.write(
            "s/vendor.amber",
            "[compute shader]\n#version 450\n#extension GL_NV_shader_sm_builtins : require\n"
            "layout(binding = 0) buffer B { uint b; };\nvoid main() { b = gl_SMCountNV; }\n",
        )
        self.write(
            "s/matrix.amber",
            "#!amber\nSHADER vertex v PASSTHROUGH\nBUFFER m DATA_TYPE mat2x2<float>\nPIPELINE graphics p\nATTACH v\n"
            "BIND BUFFER m AS color LOCATION 0\nEND\nCLEAR_COLOR p 0 0 0 0\nCLEAR p\n",
        )
        results = self.results("--device llvmpipe s", 1)
        self.assertEqual(results["s/matrix.amber"]["message"], "mat2x2<float> is no format for an image")
        self.assertEqual((results["s/typo.amber"]["fault"], results["s/typo.amber"]["line"]), ("script", 5))
        self.assertIn("no entry point 'other'", results["s/entry.amber"]["message"])
        self.assertEqual(results["s/hlsl.amber"]["result"], "skipped")
        self.assertEqual(results["s/vendor.amber"]["message"], "SPIR-V capability ShaderSMBuiltinsNV")

    def test_a_crash_or_a_hang_costs_one_script(self) -> None:
        self.write("crash.amber", WILD_STORE)
        self.write("hang.amber", ENDLESS)
        self.write("pass.amber", PASSING)
        crash, after = self.results("--device llvmpipe crash.amber pass.amber", 1).values()
        self.assertEqual((crash["message"][:7], crash["fault"], after["result"]), ("crashed", "driver", "passed"))
        self.write("hang_too.amber", ENDLESS)
        hangs = self.results("--native --timeout 1 hang.amber hang_too.amber", 1).values()
        self.assertEqual([hang["message"] for hang in hangs], ["timed out after 1 s"] * 2)

    def test_validation_errors_fail(self) -> None:
        # A depth must lie between 0 and 1.
        self.write("a.amber", "[require]\ndepthstencil D32_SFLOAT\n[test]\nclear depth 2\nclear\n")
        self.execute("hone test --device llvmpipe a.amber")
        self.assertIn("validation error", self.execute("hone test --device llvmpipe --validate a.amber", 1).text)

    def test_bad_requests(self) -> None:
        self.write("a.amber", PASSING)
        for arguments, status, text in [
            ("missing", 1, "no file or folder 'missing'"),
            ("a.amber --filter z", 1, "no script matches"),
            ("a.amber --device 'no such'", 1, "no device matches 'no such'"),
            ("a.amber --native -Os", 2, "--native"),
            ("a.amber --timeout 0", 2, "--timeout"),
            ("a.amber --json r --junit ./r", 2, "need different files"),
            ("a.amber --fast", 2, "--fast"),
        ]:
            with self.subTest(arguments):
                self.assertIn(text, self.execute(f"hone test {arguments}", status).errors)

    def test_every_report_names_the_device_the_driver_and_hone(self) -> None:
        self.write("a.amber", PASSING)
        run = self.execute("hone test -Os a.amber --json r.json --junit r.xml")
        report = json.loads(self.read("r.json"))
        properties = {
            p.get("name"): p.get("value") for p in ElementTree.fromstring(self.read("r.xml")).iter("property")
        }
        for name in ("device", "pci_id", "driver", "driver_version", "vulkan_version", "hone_version", "command"):
            self.assertEqual(properties[name], report[name])
            self.assertIn(report[name], run.text)
            self.assertIn(report[name], run.errors)
        self.assertRegex(report["driver_version"], r"^\d+\.\d+\.\d+$")
        self.assertTrue(report["command"].startswith("hone test -Os a.amber"))

    def test_devices_lists_the_one_that_tests_use_first(self) -> None:
        self.write("a.amber", PASSING)
        self.execute("hone test a.amber --json r.json")
        first = self.execute("hone devices").text.splitlines()[0]
        self.assertTrue(json.loads(self.read("r.json"))["device"].startswith(first[3 : first.rindex(" (")]), first)
        self.assertIn("VK_VERSION_1_1", self.execute("hone devices --all").text)


if __name__ == "__main__":
    unittest.main()
