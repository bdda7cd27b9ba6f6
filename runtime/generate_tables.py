"""Writes Hone's Vulkan tables from the installed registry and SPIR-V grammar.

usage: generate_tables.py VK_XML VULKAN_CORE_HEADER SPIRV_GRAMMAR OUTPUT_FOLDER
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, parse

# Enabled only on request, though shaders can use them: each excludes another extension.
CONFLICTING_EXTENSIONS = {"VK_EXT_buffer_device_address", "VK_EXT_fragment_density_map"}
# Its features have the names of the KHR extension's, and other commands.
IGNORED_FEATURES = {"VkPhysicalDeviceBufferDeviceAddressFeaturesEXT"}
# The enumerations whose values scripts name.
ENUMS = (
    "VkBlendFactor",
    "VkBlendOp",
    "VkBorderColor",
    "VkColorComponentFlagBits",
    "VkCompareOp",
    "VkCullModeFlagBits",
    "VkFilter",
    "VkFrontFace",
    "VkGeometryFlagBitsKHR",
    "VkGeometryInstanceFlagBitsKHR",
    "VkLogicOp",
    "VkPolygonMode",
    "VkPrimitiveTopology",
    "VkSamplerAddressMode",
    "VkStencilOp",
    "VkVertexInputRate",
)
NEVER = 99  # a minor version that no device has


def for_vulkan(element: Element, attribute: str = "api") -> bool:
    return "vulkan" in element.get(attribute, "vulkan").split(",")


def minor_version(version: Element) -> int:
    return int(version.attrib["number"].split(".")[1])


def table(declaration: str, rows: Iterable[str]) -> str:
    return f"constexpr {declaration}[] = {{\n" + "".join(f"    {row},\n" for row in rows) + "};\n"


class Registry:
    def __init__(self, path: str) -> None:
        self.root = parse(path).getroot()
        self.structs = {s.attrib["name"]: s for s in self.root.iterfind("types/type[@category='struct']")}
        self.versions = [v for v in self.root.iterfind("feature") if for_vulkan(v)]
        self.extensions = {
            e.attrib["name"]: e
            for e in self.root.iterfind("extensions/extension")
            if for_vulkan(e, "supported") and "platform" not in e.attrib
        }
        self.core_since = {name: minor_version(v) for v in self.versions for name in self.types_of(v)}

    def canonical(self, name: str) -> str:
        return self.structs[name].get("alias", name) if name in self.structs else name

    def types_of(self, provider: Element) -> set[str]:
        blocks = filter(for_vulkan, provider.iterfind("require"))
        return {self.canonical(t.attrib["name"]) for block in blocks for t in block.iterfind("type")}

    def flags_of(self, struct: str) -> list[str]:
        members = self.structs[struct].iterfind("member")
        return [m.findtext("name", "") for m in members if m.findtext("type") == "VkBool32" and for_vulkan(m)]

    def ways_to_enable(self, name: str) -> list[list[str]]:
        """Each list of versions and device extensions that meets an extension's dependencies."""
        extension = self.extensions[name]
        formula = extension.get("depends", extension.get("requires", "").replace(",", "+"))
        tokens = re.findall(r"[\w:]+|[+,()]", formula)

        def term() -> list[list[str]]:
            token = tokens.pop(0)
            if token == "(":
                return expression()
            # Features follow their extensions, and the instance has Vulkan 1.1.
            is_instance = token in self.extensions and self.extensions[token].get("type") == "instance"
            return [[]] if "::" in token or is_instance else [[token]]

        def expression() -> list[list[str]]:
            """In it "+" is "and" and "," is "or", both from the left."""
            ways = term()
            while tokens and (operator := tokens.pop(0)) != ")":
                right = term()
                ways = ways + right if operator == "," else [first + second for first in ways for second in right]
            return ways

        return expression() if tokens else [[]]

    def shader_extensions(self) -> list[str]:
        """Those that let shaders use more of SPIR-V. A vendor's count only if that is all that they are about."""
        enables = (*self.root.iterfind("*/spirvextension/enable"), *self.root.iterfind("*/spirvcapability/enable"))
        named = {name for enable in enables for name in enable.get("extension", enable.get("requires", "")).split(",")}
        usable = named & self.extensions.keys() - CONFLICTING_EXTENSIONS
        return sorted(name for name in usable if re.match(r"VK_(KHR|EXT|[A-Z]+(?<!X)_shader)_", name))

    def enumerants(self, enum: str) -> list[str]:
        values = self.root.findall(f"enums[@name='{enum}']/enum")
        for provider in [*self.versions, *self.extensions.values()]:
            values += provider.findall(f"require/enum[@extends='{enum}']")
        return sorted({v.attrib["name"] for v in values if for_vulkan(v)})

    def flag_rows(self, struct: str) -> Iterator[str]:
        return (f'{{"{flag}", offsetof({struct}, {flag})}}' for flag in self.flags_of(struct))


def feature_tables(registry: Registry) -> str:
    providers: dict[str, list[str]] = {}
    for name, extension in registry.extensions.items():
        for struct in registry.types_of(extension):
            providers.setdefault(struct, []).append(name)
    text = ""
    for struct in ("VkPhysicalDeviceFeatures", "VkPhysicalDeviceFloatControlsProperties"):
        text += table(f"FeatureFlag flags_of_{struct}", registry.flag_rows(struct))
    rows = []
    for name, element in registry.structs.items():
        if "VkPhysicalDeviceFeatures2" not in element.get("structextends", ""):
            continue
        if name in IGNORED_FEATURES or (name not in providers and name not in registry.core_since):
            continue
        since = registry.core_since.get(name, NEVER)
        # From this version on, a VkPhysicalDeviceVulkan1NFeatures holds the same flags and excludes this struct.
        merged = NEVER if re.search(r"Vulkan1\dFeatures", name) else max(since, 2)
        structure_type = element.findall("member")[0].attrib["values"]
        extensions = " ".join(providers.get(name, []))
        text += table(f"FeatureFlag flags_of_{name}", registry.flag_rows(name))
        rows.append(
            f'{{"{name}", {structure_type}, sizeof({name}), {since}, {merged}, "{extensions}", flags_of_{name}}}'
        )
    ways = {name: registry.ways_to_enable(name) for name in registry.extensions}
    dependencies = (f'{{"{name}", "{",".join(map(" ".join, found))}"}}' for name, found in ways.items() if all(found))
    operations = registry.enumerants("VkSubgroupFeatureFlagBits")
    return (
        text
        + table("FeatureStruct feature_structs", rows)
        + table("Dependency dependencies", dependencies)
        + table("std::string_view shader_extensions", (f'"{name}"' for name in registry.shader_extensions()))
        + table("NamedBit subgroup_operations", (f'{{"{name}", {name}}}' for name in operations))
    )


def alternatives(registry: Registry, requirement: Element) -> str:
    """The names, as Device::has() takes them, of which any one satisfies a SPIR-V capability or extension."""
    if requirement.attrib["name"] == "SPV_KHR_subgroup_uniform_control_flow":
        # Vulkan 1.3 accepts the extension, but its only execution mode still needs the feature.
        return "shaderSubgroupUniformControlFlow"
    names = []
    for enable in requirement.iterfind("enable"):
        if "feature" in enable.attrib:
            struct = registry.canonical(enable.attrib["struct"])
            names.append(("" if struct in registry.core_since else f"{struct}.") + enable.attrib["feature"])
        elif enable.get("value", "").startswith("VK_SUBGROUP_FEATURE_"):
            names.append(enable.attrib["value"])
        elif enable.get("member") in registry.flags_of("VkPhysicalDeviceFloatControlsProperties"):
            names.append(enable.attrib["member"])
        else:
            names += (enable.get("version") or enable.get("extension") or enable.attrib["requires"]).split(",")
    return " ".join(names).replace("VK_API_VERSION", "VK_VERSION")


def spirv_tables(registry: Registry, grammar_path: str) -> str:
    grammar = json.loads(Path(grammar_path).read_text(encoding="utf-8"))
    known = {c.attrib["name"]: alternatives(registry, c) for c in registry.root.iterfind("*/spirvcapability")}
    spellings: dict[int, list[str]] = {}
    for capability in next(k for k in grammar["operand_kinds"] if k["kind"] == "Capability")["enumerants"]:
        spellings.setdefault(capability["value"], []).extend([capability["enumerant"], *capability.get("aliases", [])])
    capabilities = (
        f'{{"{names[0]}", "{" ".join(known[n] for n in names if n in known)}", {value}}}'
        for value, names in spellings.items()
    )
    extensions = (
        f'{{"{e.attrib["name"]}", "{alternatives(registry, e)}", 0}}'
        for e in registry.root.iterfind("*/spirvextension")
    )
    return table("Requirement capabilities", capabilities) + table("Requirement extensions", extensions)


def format_rows(registry: Registry) -> Iterator[str]:
    declared = set(registry.enumerants("VkFormat"))
    for element in registry.root.iterfind("formats/format"):
        name = element.attrib["name"]
        # The name is the authority on the order of components, and lists padding (X) too.
        parts = re.fullmatch(
            r"VK_FORMAT_((?:(?:[RGBADSX]\d+_?)+_(?:[US](?:NORM|INT|SCALED|FLOAT)|SRGB)_?)+)(?:PACK\d+)?", name
        )
        if not parts or name not in declared or "chroma" in element.attrib:
            continue
        numeric = {c.attrib["name"]: c.attrib["numericFormat"].lower() for c in element.iterfind("component")}
        components = ", ".join(
            f"{{'{letter}', {bits}, Numeric::{numeric.get(letter, 'uint')}}}"
            for letter, bits in re.findall(r"([RGBADSX])(\d+)", parts[1])
        )
        packed = str("packed" in element.attrib).lower()
        yield f'{{"{name.removeprefix("VK_FORMAT_")}", {name}, {packed}, {{{components}}}}}'


def structure_size_cases(registry: Registry, header_path: str) -> Iterator[str]:
    """A `case` for the size of each structure that can extend another."""
    # The registry also has platform, provisional and Vulkan SC structures, which the core header does not declare.
    header = Path(header_path).read_text(encoding="utf-8")
    declared = set(
        re.findall(r"\w+", re.sub(r"#ifdef VK_ENABLE_BETA_EXTENSIONS.*?#endif", "", header, flags=re.DOTALL))
    )
    for name, structure in registry.structs.items():
        for member in structure.iterfind("member[@values]"):
            if "structextends" in structure.attrib and {name, member.attrib["values"]} <= declared:
                yield f"case {member.attrib['values']}: return sizeof({name});\n"


def main() -> None:
    registry_path, header_path, grammar_path, folder = sys.argv[1:]
    registry = Registry(registry_path)
    enumerants = (name for enum in ENUMS for name in registry.enumerants(enum))
    outputs = {
        "features": feature_tables(registry),
        "spirv_requirements": spirv_tables(registry, grammar_path),
        "formats": table("RegistryFormat registry_formats", format_rows(registry)),
        "enumerants": table("Enumerant enumerants", (f'{{"{name}", {name}}}' for name in enumerants)),
        "structure_sizes": "".join(structure_size_cases(registry, header_path)),
    }
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, text in outputs.items():
        Path(folder, f"{name}.inc").write_text(f"// Generated by generate_tables.py.\n{text}", encoding="utf-8")


if __name__ == "__main__":
    main()
