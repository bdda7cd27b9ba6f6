"""`hone compile`: kinds of input, options, batches and validation."""

import unittest

from cli_support import EMPTY_SHADER, GLSLANG_MAJOR, SOURCE, ProgramTest, assembly, bytes_of, fragment, words_of

FUTURE_CAPABILITY = [2 << 16 | 17, 60000]
OP_CAPABILITY_END = 7
OP_KILL, OP_RETURN = 1 << 16 | 252, 1 << 16 | 253

VECTOR_DECODING = """#version 450
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_NV_cooperative_matrix2 : require
#extension GL_NV_cooperative_matrix_decode_vector : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { float16_t data[]; };
layout(buffer_reference) buffer Block { f16vec4 values; };
float16_t one(const in Block block, const in uint32_t at[2], const in uint32_t within[2]) { return block.values.x; }
f16vec4 four(const in Block block, const in uint32_t at[2], const in uint32_t within[2]) { return block.values; }
void main() {
  coopmat<float16_t, gl_ScopeWorkgroup, 32, 32, gl_MatrixUseA> matrix;
  coopMatLoadTensorNV(matrix, data, 0, createTensorLayoutNV(2), one, four);
  coopMatStoreTensorNV(matrix, data, 0, createTensorLayoutNV(2));
}
"""


class Inputs(ProgramTest):
    def test_examples_compile_at_every_level(self) -> None:
        examples = [path for path in (SOURCE / "shaders/examples").iterdir() if path.suffix != ".glsl"]
        inputs = " ".join(f"'{path}'" for path in examples)
        self.write("batch", "".join(f"{level} {inputs} --out-dir out{level}\n" for level in ("-O0", "-O", "-Os")))
        self.execute("hone compile -Werror --verify-each --batch batch")
        self.assertEqual(len(self.files()), 1 + 3 * len(examples))
        self.assertLess(len(self.read("out-Os/lighting.frag.spv")), len(self.read("out-O0/lighting.frag.spv")))

    def test_kind_is_told_by_content(self) -> None:
        self.assemble("binary.frag", assembly())
        self.write("swapped.txt", bytes_of(words_of(self.read("binary.frag")), ">"))
        self.write("text.spv", "; Version: 1.3\n" + assembly())
        self.execute("hone compile binary.frag swapped.txt text.spv --out-dir out")
        self.assertEqual(self.read("out/swapped.txt.spv"), self.read("out/binary.frag.spv"))
        self.assertEqual(self.read("out/text.spv"), self.read("out/binary.frag.spv"))

    def test_version_of_assembly(self) -> None:
        self.write("plain", assembly())
        self.write("commented", "; SPIR-V\n; Version: 1.5\n" + assembly())
        self.write("subgroups", assembly(preamble="OpCapability GroupNonUniform"))
        cases = {
            "plain": 0,
            "subgroups": 3,
            "commented": 5,
            "commented --target-env=vulkan1.3": 5,
            "commented --target-env=vulkan1.1": 3,
            "commented --target-spv=spv1.2": 2,
            "plain --target-env=vulkan1.3": 6,
        }
        for arguments, minor in cases.items():
            with self.subTest(arguments):
                self.execute(f"hone compile {arguments} -o out")
                self.assertEqual(self.spirv_minor("out"), minor)

    def test_version_of_glsl_and_binaries(self) -> None:
        self.write("a.vert", EMPTY_SHADER)
        self.execute("hone compile a.vert -o default")
        self.execute("hone compile a.vert --target-env=vulkan1.2 -o newer")
        self.execute("hone compile newer -o again")
        self.assertEqual([self.spirv_minor(name) for name in ("default", "newer", "again")], [0, 5, 5])
        self.assertIn("version 1.5", self.execute("hone compile newer --target-env=vulkan1.0 -o x", 1).errors)

    def test_assembly_output_reads_back(self) -> None:
        self.assemble("a.spv", assembly(), "1.4")
        text = self.execute("hone compile -S - -o -", stdin=self.read("a.spv")).output
        self.assertIn(b"OpEntryPoint GLCompute", text)
        self.assertEqual(self.execute("hone compile -S - -o -", stdin=text).output, text)

    def test_bad_inputs_name_their_cause_and_stop_no_other(self) -> None:
        self.assemble("good.spv", assembly())
        self.write("empty.frag", "")
        self.write("odd.spv", self.read("good.spv")[:-1])
        self.write("cut.spv", self.read("good.spv")[:-8])
        self.write("picture.frag", b"\x89PNG\0\0\0\1")
        self.write("typo.spvasm", "OpCapability Shader\n  OpNonsense\n")
        self.write("invalid.spvasm", assembly("%sum = OpIAdd %uint %main %main"))
        names = "empty.frag odd.spv cut.spv missing.frag picture.frag typo.spvasm invalid.spvasm good.spv"
        errors = self.execute(f"hone compile {names} --out-dir out", 1).errors
        self.assertRegex(
            errors,
            r"(?s)^empty.frag: error: .*empty.*\nodd.spv: error: .*truncated.*\ncut.spv: error: invalid SPIR-V.*"
            r"\nmissing.frag: error: .*No such file.*\npicture.frag: error: .*neither.*"
            r"\ntypo.spvasm:2:3: error: .*OpNonsense.*\ninvalid.spvasm:13: error: invalid SPIR-V",
        )
        self.assertEqual({name for name in self.files() if name.startswith("out/")}, {"out/good.spv"})

    def test_scalar_layout_needs_no_flag(self) -> None:
        block = "layout(scalar, binding = 0) uniform U { float a; vec3 b; vec3 c; };"
        self.write("a.frag", fragment("b + c, a", "#extension GL_EXT_scalar_block_layout : require\n" + block))
        self.assertEqual(self.execute("hone compile -Werror a.frag -o a.spv").errors, "")

    @unittest.skipIf(GLSLANG_MAJOR < 16, "this glslang lacks GL_NV_cooperative_matrix_decode_vector")
    def test_the_rest_of_a_module_with_vector_decoding_is_validated(self) -> None:
        self.write("a.comp", VECTOR_DECODING)
        self.execute("hone-glslc --target-env=vulkan1.3 a.comp")
        self.assertNotIn("validator", self.execute("hone compile a.spv -o out").errors)
        words = words_of(self.read("a.spv"))
        words[words.index(OP_RETURN)] = OP_KILL
        self.write("a.spv", bytes_of(words))
        self.assertIn("invalid SPIR-V", self.execute("hone compile a.spv -o out", 1).errors)


class Passthrough(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.assemble("a.spv", assembly(preamble='OpExtension "SPV_KHR_from_the_future"'))
        words = words_of(self.read("a.spv"))
        self.words = words[:OP_CAPABILITY_END] + FUTURE_CAPABILITY + words[OP_CAPABILITY_END:]
        self.write("future.spv", bytes_of(self.words))

    def test_newer_module_is_written_unchanged_with_a_warning(self) -> None:
        self.write("swapped.spv", bytes_of(self.words, ">"))
        for arguments in ("future.spv", "swapped.spv", "future.spv --skip-validation"):
            with self.subTest(arguments):
                self.assertRegex(self.execute(f"hone compile {arguments} -o out").errors, "warning: .*60000")
                self.assertEqual(self.read("out"), self.read(arguments.split()[0]))

    def test_it_is_an_error_where_the_input_will_not_do(self) -> None:
        for flag in ("-Werror", "-Werror=passthrough", "--lower=int64", "--specialize 1=2"):
            with self.subTest(flag):
                self.assertIn("error:", self.execute(f"hone compile {flag} future.spv -o out", 1).errors)
                self.assertNotIn("out", self.files())

    def test_an_unknown_word_is_damage_unless_something_newer_is_declared(self) -> None:
        unknown_opcode = 1 << 16 | 60000
        for extension, status, message in (
            ("", 1, "error: invalid SPIR-V"),
            ('OpExtension "SPV_KHR_storage_buffer_storage_class"', 1, "error: invalid SPIR-V"),
            ('OpExtension "SPV_EXT_of_the_future"', 0, "warning: .* an extension newer"),
        ):
            self.assemble("a.spv", assembly(preamble=extension))
            words = words_of(self.read("a.spv"))
            self.write("a.spv", bytes_of([*words[:-2], unknown_opcode, *words[-2:]]))
            self.assertRegex(self.execute("hone-opt -O a.spv -o out", status).errors, message)

    def test_the_next_version_is_written_unchanged_and_a_damaged_one_is_not(self) -> None:
        words = words_of(self.read("a.spv"))
        for version, status in ((0x10700, 0), (0x18000, 1), (0x30000, 1)):
            self.write("b.spv", bytes_of([words[0], version, *words[2:]]))
            errors = self.execute("hone-opt -O b.spv -o out", status).errors
            self.assertIn("invalid SPIR-V" if status else "a version of SPIR-V newer", errors)

    def test_a_newer_module_must_still_be_well_formed(self) -> None:
        self.write("cut.spv", bytes_of(self.words[:-3]))
        self.execute("hone compile cut.spv -o out", 1)


class Options(ProgramTest):
    def test_bad_usage(self) -> None:
        self.write("a", assembly())
        cases = {
            "": "Usage",
            "nonsense": "unknown command",
            "compile -o x": "no input",
            "compile a": "either -o",
            "compile a -o x --out-dir y": "either -o",
            "compile a b -o x": "--out-dir",
            "compile a -o": "missing",
            "compile a -o x -O3": "-O3",
            "compile a -o x -jx": "number",
            "compile a -o x --passes=nope": "lower_var_copies",
            "compile a -o x --lower=nope": "int64",
            "compile a -o x --specialize 3": "ID=VALUE",
            "compile a -o x --target-env=opengl": "Vulkan only",
            "compile a -o x -fshader-stage=pixel": "frag",
            "compile a -o x --vn 'a[1];'": "C identifier",
        }
        for arguments, message in cases.items():
            with self.subTest(arguments):
                self.assertIn(message, self.execute(f"hone {arguments}", 2).errors)
        self.assertEqual(self.files(), {"a"})

    def test_optimizer_options_reach_the_core(self) -> None:
        declarations = """layout(constant_id = 7) const int scale = 1;
            layout(location = 3) in float unused;
            float twice(float x) { return x + x; }"""
        self.write("a.frag", fragment("twice(float(scale))", declarations))
        self.execute("hone compile -O0 a.frag -o a.spv")
        cases = {  # what the default has, and the option removes
            "--specialize 7=21": "SpecId",
            "--strip-debug": "OpName",
            "--strip-unused-interface": "Location 3",
        }
        default = self.execute("hone compile -S a.spv -o -").text
        for option, text in cases.items():
            with self.subTest(option):
                self.assertIn(text, default)
                self.assertNotIn(text, self.execute(f"hone compile -S {option} a.spv -o -").text)
        self.assertNotIn("OpFunctionCall", default)
        for option in ("-O0", "--disable-pass=opt_inline", "--passes=opt_dead_code"):
            self.assertIn("OpFunctionCall", self.execute(f"hone compile -S {option} a.spv -o -").text)
        self.assertRegex(self.execute("hone compile --time-passes a.spv -o x").errors, r"opt_inline +\d")
        self.assertIn("FAdd", self.execute("hone compile --print-after=opt_inline a.spv -o x").errors)

    def test_debug_information(self) -> None:
        self.write("a.frag", fragment("gl_FragCoord.x") + "// a remark\n")
        self.write("batch", "-o plain a.frag\n-g -o lines a.frag\n-gVS -o source a.frag")
        self.execute("hone compile -S -Werror --batch batch")
        self.assertNotIn(b"OpLine", self.read("plain"))
        self.assertRegex(self.read("lines"), rb"(?s)a remark.*OpLine")
        self.assertRegex(self.read("source"), rb"(?s)NonSemantic.Shader.DebugInfo.100.*a remark.*DebugLine")

    def test_c_array_holds_the_binary(self) -> None:
        self.write("a", assembly())
        binary = self.execute("hone compile a -o -").output
        text = self.execute("hone compile a --vn my_shader -o -").text
        start, numbers = text.split("{")
        self.assertTrue(start.endswith("const uint32_t my_shader[] = "))
        self.assertEqual([int(number, 16) for number in numbers.rstrip("};\n").split(",")], words_of(binary))


class Batches(ProgramTest):
    def test_each_line_has_its_own_defines_and_quoting(self) -> None:
        self.write("my shader.frag", fragment("VALUE"))
        lines = [
            "# a comment, then an empty line",
            "",
            "'my shader.frag' -DVALUE=2.0 -o 'out 1'",
            '"my shader.frag" "-DVALUE=(3.0 + 4.0)" -o "out\\"2"  # another',
            "my\\ shader.frag -o out#3",
        ]
        self.write("batch", "\ufeff" + "\r\n".join(lines))
        self.execute("hone compile -S -DVALUE=9.0 --batch batch")
        for name, value in {"out 1": 2, 'out"2': 7, "out#3": 9}.items():
            self.assertIn(f"OpConstant %float {value}\n", self.read(name).decode())

    def test_a_bad_line_is_named_and_stops_no_other(self) -> None:
        self.write("a", assembly())
        errors = self.execute("hone compile --batch -", 2, b"a -o 'x\na --nope -o y\na -o z\n").errors
        self.assertRegex(errors, "-:1: error: no closing '\n-:2: error: .*--nope")
        self.assertEqual(self.files(), {"a", "z"})

    def test_threads_change_neither_outputs_nor_the_order_of_messages(self) -> None:
        self.write("a.frag", fragment("VALUE"))
        self.write("batch", "".join(f"a.frag -DVALUE={i if i % 5 else f'bad{i}'} -o -\n" for i in range(40)))
        self.assertEqual(
            self.execute("hone compile -j1 --batch batch", 1), self.execute("hone compile -j8 --batch batch", 1)
        )


if __name__ == "__main__":
    unittest.main()
