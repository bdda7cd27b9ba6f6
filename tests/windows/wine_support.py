"""Runs the Windows programs from Linux. Wine shows the whole file system as drive Z."""

import shlex
from pathlib import Path

from cli_support import BIN, ProgramTest

BUILD = BIN.parent
WINE = (BUILD / "tests/windows/emulator.txt").read_text().splitlines()


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


class WindowsTest(ProgramTest):
    programs = BIN

    def command(self, line: str) -> list[str]:
        """In `line`, a backslash is an ordinary character."""
        lexer = shlex.shlex(line, posix=True)
        lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
        program, *arguments = lexer
        return [*WINE, str(self.programs / f"{program}.exe") if program.startswith("hone") else program, *arguments]
