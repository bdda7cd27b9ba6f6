"""Writes a `case` for the size of each Vulkan structure that can extend another. Usage: VK_XML CORE_HEADER OUTPUT"""

import re
import sys
from pathlib import Path
from xml.etree import ElementTree


def main(registry: Path, header: Path, output: Path) -> None:
    # The registry also has platform, provisional and Vulkan SC structures, which the core header does not declare.
    stable = re.sub(r"#ifdef VK_ENABLE_BETA_EXTENSIONS.*?#endif", "", header.read_text(), flags=re.DOTALL)
    declared = set(re.findall(r"\w+", stable))
    cases = []
    for structure in ElementTree.parse(registry).iterfind("types/type[@structextends]"):
        name = structure.get("name")
        for member in structure.iterfind("member[@values]"):
            if {name, member.get("values")} <= declared:
                cases.append(f"case {member.get('values')}: return sizeof({name});\n")
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("".join(cases))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
