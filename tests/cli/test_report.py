"""`hone report`, and the benchmark that shares its counter."""

import json
import unittest

from cli_support import EMPTY_SHADER, ProgramTest, assembly, fragment

LOOP = """OpBranch %head
%head = OpLabel
OpLoopMerge %end %head None
OpBranchConditional %never %head %end
%end = OpLabel"""


def additions(count: int, body: str = "") -> str:
    """Has count + 2 instructions, and those of `body`."""
    declarations = "%one = OpConstant %uint 1\n%bool = OpTypeBool\n%never = OpConstantFalse %bool"
    return assembly(
        "".join(f"%v{i} = OpIAdd %uint %one %one\n" for i in range(count)) + body, declarations=declarations
    )


class Report(ProgramTest):
    def make_folders(self) -> None:
        for name, before, after in (("helped", 18, 3), ("sub/hurt", 2, 6), ("bit_hurt", 8, 9), ("same", 1, 1)):
            self.assemble(f"old/{name}.spv", additions(before))
            self.assemble(f"new/{name}.spv", additions(after))
        self.assemble("old/unrolled.spv", additions(1, LOOP))
        self.assemble("new/unrolled.spv", additions(50))
        self.assemble("old/lost.spv", additions(1))
        self.write("old/notes.txt", "not a shader")

    def test_text(self) -> None:
        self.make_folders()
        text = self.execute("hone report old new").text
        self.assertIn("total instructions: 37 -> 27 (-27.03%)\n  left out, as their loops differ: 1\n", text)
        self.assertIn("  helped: 1\n  hurt: 2\n    sub/hurt.spv: 4 -> 8 (+100.00%)\n    bit_hurt.spv: 10 -> 11", text)
        self.assertIn("total loops: 1 -> 0", text)
        self.assertIn("only in old: 1\n    lost.spv\n", text)

    def test_json_and_a_damaged_file(self) -> None:
        self.make_folders()
        self.write("new/bit_hurt.spv", "text")
        self.write("new/same.spv", self.read("new/same.spv")[:-12])
        report = json.loads(self.execute("hone report --json old new", 1).output)
        totals = report["totals"]["instructions"]
        self.assertEqual((totals["before"], totals["after"], totals["worst"]), (24, 13, ["sub/hurt.spv"]))
        self.assertAlmostEqual(totals["geometric_mean"], 0.5**0.5)
        self.assertEqual(len(report["errors"]), 2)

    def test_a_callee_counts_once_per_call_and_debug_lines_never(self) -> None:
        def function(name: str, body: str) -> str:
            return f"%{name} = OpFunction %void None %signature\n%{name}0 = OpLabel\n{body}\nOpReturn\nOpFunctionEnd\n"

        calls = "OpLine %file 1 1\n%a = OpFunctionCall %void %middle\n%b = OpFunctionCall %void %middle"
        text = assembly(calls, annotations='%file = OpString "a"')
        text += function("middle", "%c = OpFunctionCall %void %leaf") + function("leaf", "") + function("unused", "")
        self.assemble("a.spv", text)
        report = json.loads(self.execute("hone report --json a.spv a.spv").output)
        self.assertEqual(report["totals"]["instructions"]["after"], 4 + 2 * (3 + 2))

    def test_names_stay_text_in_html(self) -> None:
        name = "<b>&/</script><!--.spv"
        self.assemble(f"old/{name}", additions(1))
        page = self.execute("hone report --html old old").text
        data = page.split('type="application/json">')[1].split("</script>")[0]
        self.assertNotIn("<", data)
        self.assertEqual(json.loads(data)["shaders"][0]["name"], name)
        self.assertNotRegex(page, r"src=|href=|https?:")

    def test_names_cannot_drive_the_terminal(self) -> None:
        for folder, count in (("old\x1b[1m", 1), ("new", 2)):
            self.assemble(f"{folder}/a\x1b[2J\n.spv", additions(count))
            self.write(f"{folder}/bad\x1b.spv", "text")
        self.assemble("old\x1b[1m/lost\a.spv", additions(1))
        run = self.execute("hone report old\x1b[1m new", 1)
        self.assertIn("    a?[2J?.spv: 3 -> 4", run.text)
        self.assertIn("only in old?[1m: 1\n    lost?.spv", run.text)
        self.assertNotIn("\x1b", run.text + run.errors)

    def test_bad_arguments(self) -> None:
        self.assemble("a.spv", additions(1))
        self.execute("hone report a.spv", 2)
        self.execute("hone report a.spv .", 2)
        self.assertIn("overwritten", self.execute("hone report a.spv a.spv -o ./a.spv", 2).errors)
        self.assertIn("missing", self.execute("hone report a.spv missing", 1).errors)

    def test_benchmark_agrees_with_the_report(self) -> None:
        self.write("in/a.frag", fragment("gl_FragCoord.x * 1.0"))
        self.write("in/b.vert", EMPTY_SHADER)
        self.write("in/invalid.frag", "nonsense")
        text = self.execute("hone-bench --only=speed,size --keep kept in").text
        totals = json.loads(self.execute("hone report --json kept/spirv-opt-O kept/hone-O").output)["totals"]
        self.assertIn("Left out: 1 ", text)
        self.assertRegex(text, rf"Instructions +{totals['instructions']['after']} +{totals['instructions']['before']} ")


if __name__ == "__main__":
    unittest.main()
