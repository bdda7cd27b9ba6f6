"""Turns SPIRV-Headers' grammar files into Hone's opcode enum and operand tables.

Usage: generate_grammar.py GRAMMAR_FOLDER OUTPUT_FOLDER
"""

import json
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# Opcodes that Hone's source names and that the oldest supported grammar lacks.
NEWER_OPCODES = {
    "ColorAttachmentReadEXT": 4160,
    "DepthAttachmentReadEXT": 4161,
    "StencilAttachmentReadEXT": 4162,
    "TypeTensorARM": 4163,
    "TensorReadARM": 4164,
    "TensorWriteARM": 4165,
    "TensorQuerySizeARM": 4166,
    "TypeUntypedPointerKHR": 4417,
    "UntypedVariableKHR": 4418,
    "UntypedAccessChainKHR": 4419,
    "UntypedInBoundsAccessChainKHR": 4420,
    "UntypedPtrAccessChainKHR": 4423,
    "UntypedInBoundsPtrAccessChainKHR": 4424,
    "UntypedArrayLengthKHR": 4425,
    "FmaKHR": 4427,
    "ExtInstWithForwardRefsKHR": 4433,
    "TypeCooperativeMatrixKHR": 4456,
    "CooperativeMatrixLoadKHR": 4457,
    "CooperativeMatrixStoreKHR": 4458,
    "CooperativeMatrixMulAddKHR": 4459,
    "CooperativeMatrixLengthKHR": 4460,
    "ConstantCompositeReplicateEXT": 4461,
    "SpecConstantCompositeReplicateEXT": 4462,
    "CompositeConstructReplicateEXT": 4463,
    "GroupNonUniformQuadAllKHR": 5110,
    "GroupNonUniformQuadAnyKHR": 5111,
    "AbortKHR": 5121,
    "MemberDecorateIdEXT": 5127,
    "ConstantSizeOfEXT": 5129,
    "ConstantDataKHR": 5147,
    "SpecConstantDataKHR": 5148,
    "PoisonKHR": 5158,
    "FreezeKHR": 5159,
    "TypeVectorIdEXT": 5288,
    "CooperativeVectorMatrixMulNV": 5289,
    "CooperativeVectorOuterProductAccumulateNV": 5290,
    "CooperativeVectorReduceSumAccumulateNV": 5291,
    "CooperativeVectorMatrixMulAddNV": 5292,
    "CooperativeVectorLoadNV": 5302,
    "CooperativeVectorStoreNV": 5303,
    "CooperativeMatrixLoadTensorNV": 5367,
    "CooperativeMatrixStoreTensorNV": 5368,
    "CooperativeMatrixPerElementOpNV": 5369,
    "TypeTensorLayoutNV": 5370,
    "TypeTensorViewNV": 5371,
    "CreateTensorLayoutNV": 5372,
    "TensorLayoutSetDimensionNV": 5373,
    "TensorLayoutSetStrideNV": 5374,
    "TensorLayoutSliceNV": 5375,
    "TensorLayoutSetClampValueNV": 5376,
    "CreateTensorViewNV": 5377,
    "TensorViewSetDimensionNV": 5378,
    "TensorViewSetStrideNV": 5379,
    "TensorViewSetClipNV": 5382,
    "TensorLayoutSetBlockSizeNV": 5384,
}

# Enumerants that the pinned glslang emits and the newest packaged grammar lacks.
NEWER_ENUMERANTS: dict[str, Json] = {
    "Capability": {"enumerant": "CooperativeMatrixDecodeVectorNV", "value": 5447},
    "TensorAddressingOperands": {"enumerant": "DecodeVectorFunc", "value": 4, "parameters": [{"kind": "IdRef"}]},
}

DEBUG_OPCODES = ["DebugDeclare", "DebugValue", "DebugFunctionDefinition"]

# The ids that must be constant instructions, by kind, by name, or by the enumerant that they follow.
CONSTANT_OPERANDS = {
    *("IdScope", "IdMemorySemantics", "ConstOffset", "ConstOffsets", "ClusterSize", "Stream", "Dimension"),
    *("Intersection", "PayloadId", "Callable DataId", "MemoryLayout", "Column Major", "M", "K", "Transpose"),
    *("InputInterpretation", "MatrixInterpretation", "BiasInterpretation"),
}

SPECIAL_KINDS = {
    "LiteralString": "string",
    "LiteralContextDependentNumber": "number",
    "LiteralSpecConstantOpInteger": "spec_opcode",
}
CLASSES = {"Image": "image", "Atomic": "atomic", "Non-Uniform": "subgroup"}
QUANTIFIERS = {None: "one", "?": "optional", "*": "any"}


class Tables:
    """The rows of grammar_tables.inc."""

    def __init__(self, core: Json) -> None:
        self.kinds = {kind["kind"]: kind for kind in core["operand_kinds"]}
        self.enums = [name for name, kind in self.kinds.items() if kind["category"].endswith("Enum")]
        self.operands: list[str] = []
        self.capabilities: list[str] = []
        self.capability_numbers = {
            name: enumerant["value"]
            for enumerant in self.kinds["Capability"]["enumerants"]
            for name in [enumerant["enumerant"], *enumerant.get("aliases", [])]
        }

    def add_capabilities(self, entry: Json) -> str:
        first = len(self.capabilities)
        self.capabilities += [str(self.capability_numbers[name]) for name in entry.get("capabilities", [])]
        return f"{{{first}, {len(self.capabilities) - first}}}"

    def operand_row(self, operand: Json, enumerant: str) -> str:
        name = operand["kind"]
        kind = self.kinds[name]
        if name in SPECIAL_KINDS:
            category = SPECIAL_KINDS[name]
        elif kind["category"] == "Composite":
            category = "_".join("id" if base.startswith("Id") else "literal" for base in kind["bases"])
        else:
            category = {"Id": "id", "Literal": "literal", "ValueEnum": "value_enum", "BitEnum": "bit_enum"}[
                kind["category"]
            ]
        enum = self.enums.index(name) if name in self.enums else 0
        is_constant = not CONSTANT_OPERANDS.isdisjoint([name, operand.get("name", "").strip("'"), enumerant])
        quantifier = QUANTIFIERS[operand.get("quantifier")]
        return f"{{OperandKind::{category}, Quantifier::{quantifier}, {enum}, {str(is_constant).lower()}}}"

    def add_operands(self, operands: list[Json], enumerant: str = "") -> str:
        first = len(self.operands)
        self.operands += [
            self.operand_row(o, enumerant) for o in operands if o["kind"] not in ("IdResult", "IdResultType")
        ]
        return f"{{{first}, {len(self.operands) - first}}}"

    def opcode_row(self, name: str, instruction: Json) -> str:
        operands = instruction.get("operands", [])
        flags = [any(o["kind"] == kind for o in operands) for kind in ("IdResultType", "IdResult")]
        flags.append(name.startswith("Type") and flags[1])
        version = instruction.get("version", "None" if "extensions" in instruction else "1.0")
        fields = [
            f'"{name}"',
            self.add_operands(operands),
            self.add_capabilities(instruction),
            *(str(flag).lower() for flag in flags),
            f"OpcodeClass::{CLASSES.get(instruction.get('class', ''), 'other')}",
            "in_no_version" if version == "None" else version.removeprefix("1."),
        ]
        return f"{{{', '.join(fields)}}}"

    def enum_rows(self) -> tuple[list[str], list[str]]:
        enums: list[str] = []
        enumerants: list[str] = []
        for name in self.enums:
            by_value: dict[int, Json] = {}
            for enumerant in self.kinds[name]["enumerants"]:
                by_value.setdefault(int(str(enumerant["value"]), 0), enumerant)
            if name in NEWER_ENUMERANTS:
                by_value.setdefault(NEWER_ENUMERANTS[name]["value"], NEWER_ENUMERANTS[name])
            enums.append(f'{{"{name}", {{{len(enumerants)}, {len(by_value)}}}}}')
            for value, entry in sorted(by_value.items()):
                parameters = self.add_operands(entry.get("parameters", []), entry["enumerant"])
                implied = self.add_capabilities(entry if name == "Capability" else {})
                enumerants.append(f'{{{value}u, "{entry["enumerant"]}", {parameters}, {implied}}}')
        return enums, enumerants


def literal_mask(instruction: Json) -> int:
    """Which operands of an extended instruction are not ids; the last operand's kind repeats."""
    literal = [not o["kind"].startswith(("Id", "PairIdRefIdRef")) for o in instruction.get("operands", [])] or [False]
    return sum(literal[min(bit, len(literal) - 1)] << bit for bit in range(32))


def literal_masks(grammar: Json) -> list[str]:
    masks = {instruction["opcode"]: literal_mask(instruction) for instruction in grammar["instructions"]}
    return [f"{masks.get(number, 0)}u" for number in range(max(masks) + 1)]


def array(element: str, name: str, rows: list[str]) -> str:
    return f"constexpr {element} {name}[] = {{\n" + "".join(f"  {row},\n" for row in rows) + "};\n"


def main(grammars: Path, output: Path) -> None:
    def load(name: str) -> Json:
        grammar: Json = json.loads((grammars / f"{name}.grammar.json").read_text(encoding="utf-8"))
        return grammar

    core = load("spirv.core")
    tables = Tables(core)
    numbers = dict(NEWER_OPCODES)
    described: dict[int, tuple[str, Json]] = {}
    for instruction in core["instructions"]:
        for name in [instruction["opname"], *instruction.get("aliases", [])]:
            numbers[name[2:]] = instruction["opcode"]
            described.setdefault(instruction["opcode"], (name[2:], instruction))

    first_glsl = max(numbers.values()) + 1
    result = [{"kind": "IdResultType"}, {"kind": "IdResult"}]
    for instruction in load("extinst.glsl.std.450")["instructions"]:
        name = "Glsl" + instruction["opname"]
        numbers[name] = first_glsl + instruction["opcode"]
        described[numbers[name]] = (name, {"operands": result + instruction["operands"]})
    described.setdefault(numbers["PoisonKHR"], ("PoisonKHR", {"operands": result}))
    first_debug = max(numbers.values()) + 1
    for number, name in enumerate(DEBUG_OPCODES, first_debug):
        numbers[name] = number
        described[number] = (name, {"operands": result, "version": "None"})
    count = max(numbers.values()) + 1

    rows = ['{""}'] + [tables.opcode_row(*entry) for entry in described.values()]
    row_of = {number: row for row, number in enumerate(described, 1)}
    enums, enumerants = tables.enum_rows()

    output.mkdir(parents=True, exist_ok=True)
    (output / "opcodes.hpp").write_text(
        "#pragma once\n#include <cstdint>\nnamespace hone::spirv {\nenum class Op : std::uint16_t {\n"
        + "".join(f"  {name} = {number},\n" for name, number in numbers.items())
        + f"}};\nconstexpr std::uint32_t first_glsl_opcode = {first_glsl};\n"
        + f"constexpr std::uint32_t first_debug_opcode = {first_debug};\n"
        + f"constexpr std::uint8_t capability_enum = {tables.enums.index('Capability')};\n"
        + f"constexpr std::uint32_t opcode_count = {count};\n}}\n"
    )
    (output / "grammar_tables.inc").write_text(
        array("OperandSpec", "operand_table", tables.operands)
        + array("std::uint32_t", "capability_table", tables.capabilities)
        + array("OpcodeInfo", "opcode_table", rows)
        + array("std::uint16_t", "opcode_rows", [str(row_of.get(number, 0)) for number in range(count)])
        + array("EnumInfo", "enum_table", enums)
        + array("Enumerant", "enumerant_table", enumerants)
        + array("std::uint32_t", "opencl_debug_masks", literal_masks(load("extinst.opencl.debuginfo.100")))
        + array("std::uint32_t", "early_debug_masks", literal_masks(load("extinst.debuginfo")))
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
