"""Inputs that ask for too much. Every command runs under a cap on memory and CPU time."""

import os
import random
import resource
import subprocess
import unittest

from cli_support import HEAD, ProgramTest, assembly, bytes_of, fragment, words_of

MIB = 1 << 20
OP_DECORATE, OP_GROUP_DECORATE = 71, 74
UNKNOWN_INSTRUCTION = 1 << 16 | 60000
ONE = "%one = OpConstant %uint 1\n"
VARYING = "layout(location = 0) in float x;\n"


def nested_type(depth: int, pattern: str, storage: str = "Private", annotations: str = "", body: str = "") -> str:
    """Each level is `pattern`, in which @ is the level below and # is this level's number."""
    levels = (f"{pattern}\n".replace("@", f"%t{i}").replace("#", str(i + 1)) for i in range(depth))
    variable = f"%pointer = OpTypePointer {storage} %t{depth}\n%variable = OpVariable %pointer {storage}"
    declarations = f"{ONE}%t0 = OpTypeStruct %uint\n{''.join(levels)}{variable}"
    return assembly(body, annotations=annotations, declarations=declarations)


@unittest.skipIf(os.environ.get("HONE_SANITIZED"), "sanitizers cannot run under a cap on memory")
class CappedTest(ProgramTest):
    megabytes = 1024

    def prepare_process(self) -> None:
        resource.setrlimit(resource.RLIMIT_AS, (self.megabytes * MIB,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
        resource.setrlimit(resource.RLIMIT_STACK, (8 * MIB, resource.getrlimit(resource.RLIMIT_STACK)[1]))

    def assert_refused(self, line: str, message: str) -> None:
        self.assertRegex(self.execute(f"{line} -o out", 1).errors, message)
        self.assertNotIn("out", self.files())


class Files(CappedTest):
    def test_oversized_and_endless_files(self) -> None:
        self.write("huge", "")
        os.truncate(self.folder / "huge", 1 << 32)
        self.write("a.frag", HEAD + '#include "huge"\n')
        for line in (
            "hone compile /dev/zero",
            "hone compile huge",
            "hone compile a.frag",
            "hone compile --batch huge",
            "hone report huge huge",
            "hone-glslc huge",
            "hone-glslc a.frag -flimit-file huge",
            "hone-opt huge",
            "hone-opt -Oconfig=huge",
        ):
            with self.subTest(line):
                self.assert_refused(line, "the limit is 256 MiB")

    def test_endless_standard_input(self) -> None:
        with subprocess.Popen(["yes"], stdout=subprocess.PIPE) as source:
            done = self.start("hone-opt -o out", stdin=source.stdout, stderr=subprocess.PIPE)
            self.assertIn(b"'<stdin>' (the limit is 256 MiB)", done.communicate()[1])

    def test_includes_that_never_end(self) -> None:
        self.write("a.frag", HEAD + '#include "self.h"\n')
        self.write("self.h", '#include "self.h"\n#include "self.h"\n')
        self.assert_refused("hone compile a.frag", "nest more than 200 deep")

    def test_includes_that_double(self) -> None:
        self.write("a.frag", HEAD + '#include "0.h"\n')
        for level in range(40):
            self.write(f"{level}.h", f'#include "{level + 1}.h"\n' * 2)
        self.write("40.h", "")
        self.assert_refused("hone compile a.frag", "more than 100000 includes")

    def test_includes_that_add_up(self) -> None:
        self.write("a.frag", HEAD + '#include "big.h"\n')
        self.write("big.h", '#include "big.h"\n//' + " " * (2 * MIB))
        self.assert_refused("hone compile a.frag", "add up to more than 256 MiB")


class Glsl(CappedTest):
    def test_long_expression_compiles_on_every_thread(self) -> None:
        self.write("a.frag", fragment("x" + " + x" * 20_000, VARYING))
        self.write("batch", "a.frag -o first\na.frag -o second\n")
        self.execute("hone compile -j2 -O0 --skip-validation --batch batch")
        self.assertEqual([self.disassemble(name).count("OpFAdd") for name in ("first", "second")], [20_000] * 2)

    def test_overflow_of_the_stack_is_an_error(self) -> None:
        self.write("a.frag", fragment("1", "#if " + "(" * 2_000_000 + "\n#endif"))
        self.write("b.frag", self.read("a.frag"))
        self.write("sum.frag", fragment("x" + " X" * 300, VARYING + "#define X " + "+x" * 1000))
        for line in ("hone compile a.frag", "hone-glslc -E a.frag", "hone-glslc sum.frag"):
            with self.subTest(line):
                self.assert_refused(line, r"^\w+.frag: error: out of stack")
        self.assertIn("out of stack", self.execute("hone compile -j2 a.frag b.frag --out-dir .", 1).errors)
        self.assertEqual(self.files(), {"a.frag", "b.frag", "sum.frag"})

    def test_deep_brackets(self) -> None:
        self.write("a.frag", fragment("(" * 100_000 + "1" + ")" * 100_000))
        self.assert_refused("hone compile a.frag", "memory exhausted")

    def test_macros_that_double(self) -> None:
        self.megabytes = 256
        macros = "#define M0 + x\n" + "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(40))
        self.write("a.frag", fragment("x M40", VARYING + macros))
        self.assert_refused("hone compile a.frag", "a.frag: error: out of memory")
        self.write("b.frag", fragment("1"))
        self.execute("hone compile -j1 a.frag b.frag --out-dir .", 1)
        self.assertEqual(self.files(), {"a.frag", "b.frag", "b.frag.spv"})

    def test_threads_leave_room_for_their_work(self) -> None:
        self.write("a.frag", fragment("1"))
        self.write("large", "")
        os.truncate(self.folder / "large", 80 * MIB)
        self.write("batch", "a.frag -o /dev/null\n" * 63 + "large -o /dev/null")
        self.assertRegex(self.execute("hone compile -j64 --batch batch", 1).errors, "^large: error: .*zero bytes")


class Spirv(CappedTest):
    megabytes = 256

    def test_id_bound_drives_no_allocation(self) -> None:
        self.assemble("a.spv", assembly())
        words = words_of(self.read("a.spv"))
        words[3] = 0xFFFFFFFF
        self.write("a.spv", bytes_of(words))
        self.assert_refused("hone compile a.spv", "max id bound 4194303")
        self.execute("hone report a.spv a.spv")
        self.execute("hone-opt --skip-validation --strip-nonsemantic --set-spec-const-default-value 1:1 a.spv -o -")
        self.write("future.spv", bytes_of([*words[:5], 2 << 16 | 17, 60000, *words[5:]]))
        self.assertEqual(self.reflect("--skip-validation future.spv")["entry_points"][0]["name"], "main")

    def test_types_too_large_to_validate(self) -> None:
        cases = {
            nested_type(60, "%t# = OpTypeStruct @ @"): "unfolds to more than 4194304 parts",
            nested_type(60, "%p# = OpTypePointer Private @\n%t# = OpTypeStruct %p# %p#"): "unfolds to more than",
            nested_type(20_000, "%t# = OpTypeArray @ %one", body="%x = OpIAdd %uint %one %variable"): "than 1023",
        }
        for text, message in cases.items():
            with self.subTest(message):
                self.write("a.spvasm", text)
                self.assemble("a.spv", text, "1.0")
                self.assert_refused("hone compile -Werror a.spvasm", message)
                self.assertRegex(self.execute("hone-opt -O a.spv -o same").errors, f"written unchanged: .*{message}")
                self.assertEqual(self.read("same"), self.read("a.spv"))
                self.assertIn("%1 = OpFunction", self.execute("hone compile -S a.spv -o -").text)

    def test_interfaces_too_large_to_describe(self) -> None:
        long_name = f'OpName %t0 "{"n" * 200_000}"'
        for text, message in {
            nested_type(60, "%t# = OpTypeStruct @ @", "PushConstant"): "larger than 16 MiB",
            nested_type(15, "%t# = OpTypeStruct @ @", "PushConstant", long_name): "larger than 16 MiB",
            nested_type(300, "%t# = OpTypeStruct @", "PushConstant"): "deeper than 255",
        }.items():
            self.assemble("a.spv", text)
            self.assert_refused("hone compile -O0 --skip-validation a.spv --reflect -", message)

    def test_decoration_group_with_many_targets(self) -> None:
        self.assemble("a.spv", assembly())
        words = [*words_of(self.read("a.spv"))[:5], UNKNOWN_INSTRUCTION]
        for kind in range(20_000):
            words += [3 << 16 | OP_DECORATE, 1, kind]
        words += [60_002 << 16 | OP_GROUP_DECORATE, 1, *range(2, 60_002)]
        self.write("a.spv", bytes_of(words))
        self.assert_refused("hone-opt --set-spec-const-default-value 1:1 a.spv", "more than 1000000 decorations")

    def test_damaged_modules_give_a_result_or_an_error(self) -> None:
        declarations = """layout(constant_id = 1) const int count = 2;
            struct Light { mat3 turn; float weights[3]; };
            layout(binding = 0) uniform Lights { Light lights[count]; };
            layout(binding = 1) uniform sampler2D pictures[2];
            float first() { return lights[0].weights[1]; }"""
        self.write("a.frag", fragment("texture(pictures[1], vec2(first()))", declarations))
        whole = words_of(self.execute("hone-glslc a.frag -o -").output)
        # The core passes a module with an unknown capability through, so the damage reaches reflection.
        whole[5:5] = [2 << 16 | 17, 60000]
        generator = random.Random(1)
        names = [f"in/{number}.spv" for number in range(300)]
        for name in names:
            words = whole.copy()
            operands = [i for i in range(7, len(words)) if words[i] < 1 << 16]
            for index in generator.sample(operands, 12):
                words[index] = generator.choice([0, 0xFFFFFFFF, generator.randrange(whole[3])])
            self.write(name, bytes_of(words[: generator.choice([len(words), generator.randrange(len(words))])]))
        self.write("batch", "".join(f"{name} -o /dev/null --reflect {name}.json\n" for name in names))
        self.execute("hone compile -j1 --skip-validation --batch batch", 1)
        self.assertGreater(sum(name.endswith(".json") for name in self.files()), 100)
        self.execute("hone report in in", 1)
        for name in names[:20]:
            line = f"hone-opt --strip-nonsemantic --set-spec-const-default-value 1:3 {name} -o /dev/null"
            self.assertIn(self.execute(line, None).status, (0, 1))


if __name__ == "__main__":
    unittest.main()
