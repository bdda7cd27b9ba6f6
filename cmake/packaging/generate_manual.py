"""Writes a manual page for each program from its --help, so that the two never disagree.

Usage: generate_manual.py FOLDER PROGRAM...
"""

import re
import subprocess
import sys
from pathlib import Path

SUMMARIES = {
    "hone": "compile, optimize and test Vulkan shaders",
    "hone-glslc": "compile GLSL to SPIR-V, with glslc's command line",
    "hone-glslang": "compile GLSL to SPIR-V, with glslang's command line",
    "hone-opt": "optimize SPIR-V, with spirv-opt's command line",
}


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def escape(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("`", "\\(ga")


def to_roff(help_text: str) -> list[str]:
    """Help is laid out as paragraphs, headings that end in a colon, and indented lists of terms."""
    lines = [".PP"]
    for line in help_text.splitlines():
        if not line:
            lines.append(".PP")
        elif line.startswith(("Usage:", "       hone")):
            lines += [".B " + escape(line.removeprefix("Usage:").strip()), ".br"]
        elif re.fullmatch(r"\w[\w ]*:", line):
            lines.append(".I " + escape(line))
        elif re.match(r"  (-|\S+  )", line):
            term, *description = re.split(r"  +", line.strip(), maxsplit=1)
            lines += [".TP", ".B " + escape(term), *map(escape, description)]
        else:
            lines.append(escape(line.strip()))
    return lines


def manual(program: Path) -> str:
    overview = output_of(str(program), "--help")
    version = next(line for line in output_of(str(program), "--version").splitlines() if line.startswith("hone"))
    lines = [f'.TH {program.name.upper()} 1 "" "{version}"', ".SH NAME"]
    lines += [f"{program.name} \\- {SUMMARIES[program.name]}", ".SH DESCRIPTION", *to_roff(overview)]
    for command in re.findall(r"^  ([a-z]+)  ", overview, re.MULTILINE):
        lines += [f".SH HONE {command.upper()}", *to_roff(output_of(str(program), command, "--help"))]
    others = [f"\\fB{name}\\fR(1)" for name in SUMMARIES if name != program.name]
    return "\n".join([*lines, ".SH SEE ALSO", ", ".join(others), ""])


if __name__ == "__main__":
    for path in map(Path, sys.argv[2:]):
        Path(sys.argv[1], path.name + ".1").write_text(manual(path))
