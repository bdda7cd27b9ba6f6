"""Compiles algebraic.rules into the tables of rule_table.hpp.

Usage: generate_rules.py RULES OUTPUT
"""

import re
import sys
from pathlib import Path

VARIABLES = "abcpqxyz"
RULE = re.compile(r"(~[~^]?|)(\(.*\)) -> (.*?)(?: if (\w+)\((\w)(?:, (\w))?\))?")


class Terms:
    """Expressions in preorder: an operation is followed by its operands."""

    def __init__(self) -> None:
        self.rows: list[str] = []

    def add(self, text: str) -> int:
        first = len(self.rows)
        tokens = re.findall(r"[()]|[^\s()]+", text)
        self.parse(tokens)
        if tokens:
            raise ValueError(f"'{tokens[0]}' follows the expression")
        return first

    def parse(self, tokens: list[str]) -> None:
        token = tokens.pop(0)
        if token != "(":
            self.rows.append(leaf(token))
            return
        name = tokens.pop(0)
        row = len(self.rows)
        self.rows.append("")
        operands = 0
        while tokens[0] != ")":
            self.parse(tokens)
            operands += 1
        tokens.pop(0)
        kind = "unshared_operation" if name.endswith("!") else "operation"
        size = len(self.rows) - row
        self.rows[row] = f"{{TermKind::{kind}, {operands}, {size}, Op::{name.rstrip('!')}, 0}}"


def leaf(token: str) -> str:
    if token in ("true", "false"):
        kind, value = "boolean", int(token == "true")
    elif token[-1].isalpha():
        kind, value = "constant" if token[0] == "#" else "variable", VARIABLES.index(token[-1])
    else:
        kind, value = "real" if "." in token else "integer", int(token.removesuffix(".0"))
    return f"{{TermKind::{kind}, 0, 1, Op::Nop, {value}}}"


def main(source: Path, output: Path) -> None:
    terms = Terms()
    rules: list[tuple[str, str]] = []
    for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
        if not line or line.startswith("#"):
            continue
        try:
            match = RULE.fullmatch(line)
            if not match:
                raise ValueError("expected PATTERN -> REPLACEMENT")
            inexact, pattern, replacement, condition, first, second = match.groups()
            arguments = ", ".join(str(VARIABLES.index(name or first or "a")) for name in (first, second))
            places = f"{terms.add(pattern)}, {terms.add(replacement)}"
        except (ValueError, IndexError) as error:
            sys.exit(f"{source}:{number}: {error}")
        exactness = f"{bool(inexact)}, {inexact == '~~'}, {inexact == '~^'}".lower()
        row = f'{{{places}, {exactness}, {condition or "nullptr"}, {{{arguments}}}, "{line}"}}'
        rules.append((pattern.split()[0], row))
    rules.sort(key=lambda rule: rule[0])  # stable, so that the rules of one opcode keep their order

    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(
        "inline constexpr Term term_table[] = {\n"
        + "".join(f"  {row},\n" for row in terms.rows)
        + "};\ninline constexpr Rule rule_table[] = {\n"
        + "".join(f"  {row},\n" for _, row in rules)
        + "};\n"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
