"""hone-opt beside the real spirv-opt: for each flag, the same exit status, files and interface."""

import os
import re
import shlex
import unittest
from typing import Any

from cli_support import SOURCE, ProgramTest, assembly, fragment

SPIRV_OPT = os.environ["SPIRV_OPT"]


def module(offset: int) -> str:
    return assembly(
        """%print = OpExtInst %void %extra 1 %count
        %local = OpFunctionCall %uint %helper
        %scaled = OpConvertFToU %uint %scale
        %chosen = OpSelect %uint %on %local %scaled
        %place = OpAccessChain %pointer %buffer %zero
        OpStore %place %chosen""",
        preamble="""OpExtension "SPV_KHR_non_semantic_info"
        OpExtension "SPV_GOOGLE_hlsl_functionality1"
        %extra = OpExtInstImport "NonSemantic.Example" """,
        annotations=f"""OpName %buffer "buffer"
        OpDecorate %count SpecId 1
        OpDecorate %scale SpecId 2
        OpDecorate %on SpecId 3
        OpDecorate %block Block
        OpMemberDecorate %block 0 Offset {offset}
        OpMemberDecorateString %block 0 UserSemantic "COUNT"
        OpDecorate %buffer DescriptorSet 1
        OpDecorate %buffer Binding 2""",
        declarations="""%float = OpTypeFloat 32
        %bool = OpTypeBool
        %zero = OpConstant %uint 0
        %count = OpSpecConstant %uint 4
        %scale = OpSpecConstant %float 1.5
        %on = OpSpecConstantTrue %bool
        %block = OpTypeStruct %uint
        %block_pointer = OpTypePointer StorageBuffer %block
        %pointer = OpTypePointer StorageBuffer %uint
        %buffer = OpVariable %block_pointer StorageBuffer
        %getter = OpTypeFunction %uint
        %helper = OpFunction %uint None %getter
        %helper_entry = OpLabel
        OpReturnValue %count
        OpFunctionEnd""",
    )


COMMANDS = """
in.spv -o out
-O in.spv -o out
-Os in.spv -o out
-O in.spv -o in.spv
-O - -o out
-O -o out
-Oconfig=flags in.spv -o out
-Oconfig=missing in.spv -o out
--strip-debug in.spv -o out
--strip-nonsemantic in.spv -o out
--strip-reflect -O in.spv -o out
-O --preserve-bindings --preserve-spec-constants in.spv -o out
--scalar-block-layout --relax-block-layout --workgroup-scalar-block-layout in.spv -o out
--target-env=vulkan1.1 misaligned.spv -o out
--target-env=vulkan1.1 --skip-block-layout misaligned.spv -o out
--target-env=vulkan1.1 --skip-validation misaligned.spv -o out
--target-env=vulkan1.0 in.spv -o out
--target-env=spv1.3 in.spv -o out
--set-spec-const-default-value '1:0x10 2:-0.25 3:false 9:1' in.spv -o out
--freeze-spec-const in.spv -o out
--inline-entry-points-exhaustive --scalar-replacement=100 --ssa-rewrite --eliminate-dead-functions in.spv -o out
--legalize-hlsl --before-hlsl-legalization in.spv -o out
--graphics-robust-access --convert-relaxed-to-half --descriptor-scalar-replacement in.spv -o out
-O in.spv
-O in.spv misaligned.spv -o out
-O missing.spv -o out
-O flags -o out
--nonsense in.spv -o out
"""


class LikeSpirvOpt(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.assemble("in.spv", module(0))
        self.assemble("misaligned.spv", module(2))
        self.write("flags", "# a comment\n--strip-debug\n-O\n")

    def outcome(self, program: str, arguments: str) -> dict[str, Any]:
        before = {name: self.read(name) for name in self.files()}
        outcome: dict[str, Any] = {
            "status": self.execute(f"{shlex.quote(program)} {arguments}", None, before["in.spv"]).status
        }
        for name in self.files():
            if self.read(name) == before.get(name):
                continue
            if program == SPIRV_OPT and outcome["status"] != 0:  # it writes its input out even then
                (self.folder / name).unlink()
                continue
            text = self.disassemble(name)
            marks = {mark for mark in ("OpName", "NonSemantic", "UserSemantic", "OpFunctionCall") if mark in text}
            outcome[name] = self.reflect(f"--skip-validation {name}"), marks, self.spirv_minor(name)
            (self.folder / name).unlink()
        for name, content in before.items():
            self.write(name, content)
        return outcome

    @unittest.skipUnless(os.path.exists(SPIRV_OPT), "spirv-opt is not installed")
    def test_each_flag(self) -> None:
        for arguments in COMMANDS.strip().splitlines():
            with self.subTest(arguments):
                self.assertEqual(self.outcome("hone-opt", arguments), self.outcome(SPIRV_OPT, arguments))

    def test_defaults_set_before_freezing_are_the_frozen_values(self) -> None:
        self.execute("hone-opt --set-spec-const-default-value 1:77 --freeze-spec-const -O in.spv -o first")
        self.execute("hone-opt --freeze-spec-const --set-spec-const-default-value 1:77 -O in.spv -o second")
        self.assertRegex(self.disassemble("first"), r"OpStore %\w+ %uint_77")
        self.assertRegex(self.disassemble("second"), r"OpStore %\w+ %uint_4")

    def test_a_default_must_suit_its_type(self) -> None:
        for setting in ("1:-1", "1:4294967296", "2:text", "3:maybe"):
            errors = self.execute(f"hone-opt --set-spec-const-default-value {setting} in.spv -o out", 1).errors
            self.assertIn("does not suit", errors)

    def test_every_pass_flag_runs_and_is_documented(self) -> None:
        flags = re.findall(r'"(--[a-z-]+)"', (SOURCE / "tools/opt/pass_flags.hpp").read_text())
        self.execute(f"hone-opt -Werror=passthrough --validate-after-all {' '.join(flags)} in.spv -o out")
        self.assertEqual(self.reflect("out"), self.reflect("in.spv"))
        documented = (SOURCE / "docs/migrating.md").read_text()
        self.assertEqual([flag for flag in flags if f"`{flag}`" not in documented], [])

    def test_raw_hlsl_is_refused_unless_a_flag_allows_it(self) -> None:
        cases = SOURCE / "tests/passes/cases"
        self.assemble("raw.spv", (cases / "hlsl-textures-in-a-struct.spvasm").read_text())
        self.assertIn("invalid SPIR-V", self.execute("hone-opt -O raw.spv -o out", 1).errors)
        self.execute("hone-opt -Werror=passthrough --before-hlsl-legalization -O raw.spv -o still_raw")
        self.execute("hone-opt --legalize-hlsl still_raw -o legal")
        self.execute("hone-opt legal -o out")

    def test_a_local_resource_that_was_never_assigned_is_an_error(self) -> None:
        text = (SOURCE / "tests/passes/cases/hlsl-textures-in-a-struct.spvasm").read_text()
        self.assemble("raw.spv", text.replace("OpStore %48 %47", ""))
        self.assertIn("none was ever assigned", self.execute("hone-opt --legalize-hlsl raw.spv -o out", 1).errors)
        self.assertNotIn("out", self.files())

    def test_a_descriptor_array_with_a_variable_index_cannot_be_split(self) -> None:
        declarations = "layout(binding = 0) uniform sampler2D maps[2]; layout(push_constant) uniform P { int i; };"
        self.write(
            "a.frag", f"#version 450\n{declarations}\nvoid main() {{ gl_FragDepth = texture(maps[i], vec2(0)).x; }}"
        )
        self.execute("hone compile a.frag -o a.spv")
        errors = self.execute("hone-opt --descriptor-scalar-replacement a.spv -o out", 1).errors
        self.assertIn("'maps' cannot be split into descriptors: an index is not a constant", errors)

    def test_an_index_that_cannot_be_clamped_gets_a_warning(self) -> None:
        self.write(
            "a.comp",
            """#version 450
            #extension GL_EXT_nonuniform_qualifier : require
            layout(binding = 0) buffer Data { uint x; } all_data[];
            void main() { all_data[all_data[0].x].x = 1; }""",
        )
        self.execute("hone compile a.comp -o a.spv")
        self.assertIn(
            "warning: some indices stay", self.execute("hone-opt --graphics-robust-access a.spv -o out").errors
        )

    def test_canonical_ids_do_not_depend_on_the_rest_of_the_module(self) -> None:
        def decorations(first: str) -> str:
            declarations = "layout(location = 0) in vec4 v; layout(location = 1) out float other;"
            self.write("a.frag", fragment("v", declarations).replace("main() {", f"main() {{ {first}"))
            self.execute("hone compile a.frag -o a.spv")
            self.execute("hone-opt --canonicalize-ids a.spv -o out")
            return str(
                re.findall(r"OpDecorate \S+ Location 0", self.execute(f"{os.environ['SPIRV_DIS']} --raw-id out").text)
            )

        self.assertEqual(decorations(""), decorations("other = gl_FragCoord.x * 3.0;"))

    def test_flags_that_would_change_behaviour_are_errors(self) -> None:
        for flag in ("--relax-float-ops", "--upgrade-memory-model"):
            self.assertRegex(self.execute(f"hone-opt -O {flag} in.spv -o out", 1).errors, f"{flag}.*not supported")
        self.assertNotIn("out", self.files())


if __name__ == "__main__":
    unittest.main()
