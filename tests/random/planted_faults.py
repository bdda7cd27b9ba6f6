"""Shows that the random programs can fail: plants one fault at a time in the compiler, and soaks until it is caught.

The checkout is not touched. Each faulty file is compiled aside, and linked into a copy of hone-soak ahead of the core.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]


# The kinds of program, by the remainder of their seeds (soak.cpp).
KINDS = 20
ASSEMBLY, IMAGES, ADDRESSES, NARROW, EXACT_FLOATS, CLOSE_FLOATS, HELPERS, TESSELLATION = 5, 8, 10, 11, 12, 14, 15, 18


class Fault(NamedTuple):
    path: str
    effect: str
    right: str
    wrong: str
    kind: int | None = None  # only the seeds with this remainder can show it


# fmt: off
FAULTS = [
    Fault("passes/lower/vars_to_ssa.cpp", "no value is carried round a loop",
          "!nesting(function_).repeating_loop(local.scope) ||", "true ||"),
    Fault("passes/lower/private_to_local.cpp", "a callee's Private variable starts anew at each call",
          "!is_entry || ", ""),
    Fault("passes/lower/var_copies.cpp", "the source is read at the store",
          "Builder::replacing(load)", "Builder::replacing(store)"),
    Fault("passes/lower/returns.cpp", "a return leaves only the innermost loop",
          "module.bool_constant(true)", "module.bool_constant(false)"),
    Fault("passes/opt/inline.cpp", "an initializer runs only once",
          "!variable.initializer() ||", "true ||"),
    Fault("passes/opt/parameters.cpp", "an inout parameter is passed by value",
          "!callee_writes ||", "true ||"),
    Fault("passes/opt/split_aggregates.cpp", "every element starts as the first",
          "constant_element(parent.initializer, i)",
          "constant_element(parent.initializer, parent.type.is(Op::TypeArray) ? 0 : i)"),
    Fault("passes/opt/simplify/simplify.cpp", "loads are forwarded into loops that store",
          "if (!block.is_loop_header()) return;", "return;"),
    Fault("passes/opt/simplify/conversions.cpp", "narrowing and widening cancel",
          "if (middle < from && middle < to) return {};", ""),
    Fault("passes/opt/constant_data.cpp", "a second constant stored is overlooked",
          "Store(use.user).value().id() != table.content", "!Store(use.user).value().is_constant()"),
    Fault("passes/opt/conditional_constants.cpp", "a varying value does not contradict an assumption",
          "meet(phi) == constant(phi)", "!meet(phi) || meet(phi) == constant(phi)"),
    Fault("passes/opt/dead_code.cpp", "only the last store to a local counts",
          "at; at = waiting_[at].next)", "at; at = 0)"),
    Fault("passes/opt/dead_control_flow.cpp", "a loop tested at the bottom runs once",
          "latch_runs && known_target(latch) != merge", "latch_runs && latch.terminator().is(Op::Branch)"),
    Fault("passes/opt/dead_stores.cpp", "only a load through the same pointer reads a store",
          "!may_alias(overwritten[i], pointer)", "overwritten[i] != pointer"),
    Fault("passes/opt/dead_components.cpp", "what goes round a loop is unread",
          "read_operands(phi, all);", "read_operands(phi, 1);"),
    Fault("passes/opt/if_to_select.cpp", "stores are speculated",
          "can_speculate(instruction) ?", "can_speculate(instruction) || instruction.is(Op::Store) ?"),
    Fault("passes/opt/loop_invariants.cpp", "loads of written memory are hoisted",
          "is_constant_load(Load(instruction))", "!is_ordered_access(instruction)"),
    Fault("passes/opt/unroll/loop_unroll.cpp", "a phi sees the next value of an earlier one",
          "values[i] = copies_[phis[i].incoming(latch)];",
          "copies_.map(phis[i], values[i] = copies_[phis[i].incoming(latch)]);"),
    Fault("ir/analysis/trip_count.cpp", "counters advance one after another",
          "node.lanes = next_[taken++];", "node.lanes = nodes_[node.operands[0]].lanes;"),
    Fault("passes/opt/ranges/ranges.cpp", "a mask goes although it clears bits",
          "!(ranges.of(value).possible_bits & ~kept.min)", "ranges.of(value).possible_bits & kept.min"),
    Fault("ir/analysis/ranges.cpp", "a branch's condition holds in both arms",
          "branch.if_true() == block, 0);", "true, 0);"),
    Fault("passes/opt/ranges/division.cpp", "a multiplier serves any dividend",
          "* dividend_.max >= scale) continue;", ">= scale) continue;"),
    Fault("ir/analysis/uniformity.cpp", "every phi is uniform if its entries are",
          "op == Op::Phi    ? phi_diverges(block)", "op == Op::Phi    ? false"),
    Fault("passes/opt/uniform_subgroups.cpp", "any value is taken for uniform",
          "if (!uniformity->is_uniform(value)) return;", ""),
    Fault("passes/opt/reassociate.cpp", "a factor is lost",
          "for (const Value factor : scalars_) scalar = times(scalar, factor);",
          "for (const Value factor : scalars_) scalar = factor;"),
    Fault("passes/opt/sink.cpp", "loads of written memory sink",
          "is_constant_load(load)", "!is_ordered_access(load)"),
    Fault("passes/opt/common_arms.cpp", "a load is hoisted over a store",
          "has_written |= has_side_effects(instruction);", ""),
    Fault("passes/opt/share_work.cpp", "loads of written memory are shared",
          "!is_constant_load(load)", "is_ordered_access(load)"),
    Fault("passes/opt/schedule.cpp", "loads are reordered with stores",
          "!is_constant_load(load)", "is_ordered_access(load)"),
    Fault("passes/opt/merge_functions.cpp", "constants are not compared",
          "numbers.get(operand) : operand.id());", "numbers.get(operand) : !operand.is_constant() * operand.id());"),
    Fault("passes/opt/memory/forward_copies.cpp", "the original may change",
          "has_begun && may_change(instruction, source)", "false"),
    Fault("passes/opt/memory/narrow_loads.cpp", "a part is loaded where it is used",
          "builder.stand_before(load);", ""),
    Fault("passes/opt/memory/across_branches.cpp", "a store that may alias is passed by",
          "if (may_alias(store.pointer(), load_.pointer())) return false;", ""),
    Fault("passes/lower/outputs_to_locals.cpp", "only one return stores the output",
          "for (const Instruction exit : returns) {", "for (const Instruction exit : {returns[0]}) {"),
    Fault("passes/lower/early_exits.cpp", "the flag outlives an iteration",
          "builder.store(left_, module_.bool_constant(false));",
          "Variable(left_).set_initializer(module_.bool_constant(false));"),
    Fault("passes/lower/switches.cpp", "a case has only its last label",
          "any = any ? builder.binary(Op::LogicalOr, any, equal) : equal;", "any = equal;"),
    Fault("passes/lower/switches.cpp", "a result is cleared after the header has stored it",
          "follows_code ? Cursor::after(previous) : Cursor::after_phis(header)", "Cursor::before_exit(header)"),
    Fault("passes/lower/int64/pair.cpp", "low words are compared with a sign",
          "order(a, b, Op::ULessThan, high_op)", "order(a, b, high_op, high_op)"),
    Fault("ir/memory.cpp", "two bindings never alias",
          "default: return !left.has_decoration(Decoration::Restrict) &&", "default: return false &&"),
    Fault("ir/fold/integers.cpp", "an arithmetic shift folds as a logical one",
          "Bits(sa >> b)", "Bits(a >> b)"),
]

# Hone once had each of these.
MENDED_FAULTS = [
    Fault("ir/memory.cpp", "a helper invocation's store is forwarded",
          "module.has_stage(spv::ExecutionModel::Fragment) || ", "", kind=HELPERS),
    Fault("passes/opt/simplify/simplify.cpp", "a derivative is reused after its loop",
          "return header && block_.index()", "return header && !header.is_loop_header() && block_.index()",
          kind=HELPERS),
    Fault("passes/opt/simplify/simplify.cpp", "a derivative is reused after its switch",
          ".breakable(earlier)", ".repeating_loop(earlier)", kind=HELPERS),
    Fault("passes/opt/loop_invariants.cpp", "a load is hoisted above a call that discards",
          "may_have_ended |= !is_known(instruction.op());", "", kind=HELPERS),
    Fault("passes/lower/int64/floats.cpp", "a word with its top bit set is converted to a float",
          "if (a.high.is(0) && type.width() == 32) return word_to_single(a.low).value;", "", kind=EXACT_FLOATS),
    Fault("passes/lower/int64/floats.cpp", "all 32 leading bits of a pair are converted to a float",
          "(sign & 0x80000000)).value));\n",
          "(sign & 0x80000000)).value));\nreturn builder.exact(Op::FMul, single, {builder.exact(Op::ConvertUToF, "
          "single, {leading << 1}), builder.wrap(builder.bitcast(single, (exponent - 0x800000 | sign << 31).value))});",
          kind=EXACT_FLOATS),
    Fault("passes/opt/simplify/simplify.cpp", "a precise fma by one becomes a plain sum",
          "case Op::VectorShuffle:",
          "case Op::GlslFma:"
          " if (Use{instruction, 1}.value().splat_bits() != encode_float(1, instruction.type().width())) return {};"
          " return rewriter_.builder.binary(Op::FAdd, Use{instruction, 0}.value(), Use{instruction, 2}.value());"
          " case Op::VectorShuffle:", kind=EXACT_FLOATS),
    Fault("frontend/reader/spirv_reader.cpp", "no extended instruction is precise",
          "has_precise |= decoration == Decoration::NoContraction", "has_precise = false", kind=EXACT_FLOATS),
    Fault("frontend/reader/spirv_reader.cpp", "an invariant output is approximated",
          "module_.float_rules.exact = true;\n        module_.float_rules.fold_inexact = false;", "true;",
          kind=EXACT_FLOATS),
    Fault("ir/fold/floats.cpp", "a relaxed operation is folded in 32 bits for an invariant output",
          "!rules_.fold_inexact && (flags_ & flag::relaxed_precision)", "false", kind=EXACT_FLOATS),
    Fault("ir/fold/floats.cpp", "a tiny product is folded against the rounding mode",
          "shows_error && ", "", kind=EXACT_FLOATS),
    Fault("passes/opt/simplify/rule_match.cpp", "halves are factored",
          "rule.needs_range && ", "false && ", kind=CLOSE_FLOATS),
    Fault("passes/opt/simplify/rule_match.cpp", "relaxed constants are combined past 16 bits",
          "narrowest_width(root_)", "first->width", kind=CLOSE_FLOATS),
    Fault("ir/fold/fold.cpp", "specializing loses the workgroup size",
          "!spec_constant.has_decoration(Decoration::BuiltIn)", "true", kind=ASSEMBLY),
    Fault("passes/lower/int64/accesses.cpp", "a vector in push constants is indexed as an array",
          "index.is_constant()", "true", kind=ADDRESSES),
    Fault("ir/value_spiller.cpp", "the address of a matrix passes through a phi",
          "!is_derived_pointer(value) && ", "", kind=ADDRESSES),
    Fault("ir/value_spiller.cpp", "an indexed load is repeated after its loop",
          "std::ranges::none_of(path.steps(), &DerefStep::is_computed)", "true", kind=ADDRESSES),
    Fault("passes/opt/common_arms.cpp", "a descriptor's index leaves its arm",
          " && !has_index_for_its_arm(operand)", "", kind=IMAGES),
    Fault("frontend/reader/spirv_reader.cpp", "a fetch that can see stores is pure",
          "is_ordered_sample(instruction)", "false", kind=IMAGES),
    Fault("passes/lower/legalize.cpp", "an image is loaded outside the block that uses it",
          "!has_strayed_image(use)) return;\n      use.set(copy_before", "true) return;\n      use.set(copy_before",
          kind=IMAGES),
    Fault("ir/memory.cpp", "a vertex that the patch lacks is read ahead of its guard",
          "pointer.module().has_capability(Capability::Tessellation)", "false", kind=TESSELLATION),
    Fault("passes/opt/simplify/lanes.cpp", "a lane is taken from a vector that may only be stored",
          "is_plain &= operand.type().is_plain_data();", "", kind=NARROW),
    Fault("passes/lower/narrow/operations.cpp", "a function of halves is refused for its debug information",
          "case DebugFunctionDefinition: ", "", kind=CLOSE_FLOATS),
]
# fmt: on


def build_with(fault: Fault, build: Path, folder: Path) -> Path:
    source = (ROOT / fault.path).read_text()
    if source.count(fault.right) != 1:
        sys.exit(f"{fault.path} no longer has exactly one '{fault.right}'")
    faulty, compiled, program = folder / "faulty.cpp", folder / "faulty.o", folder / "hone-soak"
    faulty.write_text(source.replace(fault.right, fault.wrong))

    database = json.loads((build / "compile_commands.json").read_text())
    words = shlex.split(next(entry["command"] for entry in database if Path(entry["file"]) == ROOT / fault.path))
    subprocess.run([*words[: words.index("-o")], "-w", "-O0", "-c", faulty, "-o", compiled], cwd=build, check=True)

    steps = subprocess.check_output(["ninja", "-t", "commands", "-s", "bin/hone-soak"], cwd=build, text=True)
    link = steps.replace(" -o bin/hone-soak ", f" {shlex.quote(str(compiled))} -o {shlex.quote(str(program))} ")
    subprocess.run(link, shell=True, cwd=build, check=True)
    return program


def first_finding(program: Path, options: list[str]) -> str | None:
    run = subprocess.run([program, "--no-reduce", "--stop-at-first", *options], capture_output=True, text=True)
    # The other kinds of finding do not blame Hone.
    found = re.search(r"^(\d+)\.\w+: (mismatch|refusal|crash|hang|accident): ", run.stdout, re.MULTILINE)
    return f"{found[2]} at seed {found[1]}" if found else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="a Ninja build that has hone-soak")
    parser.add_argument("--count", type=int, default=7500, help="programs to try for each fault")
    parser.add_argument("--device", action="store_true", help="judge on the device, not in the interpreter")
    parser.add_argument("--mended", action="store_true", help="plant only the faults that Hone once had")
    parser.add_argument("names", nargs="*", help="plant only those whose path or effect contains one of these")
    arguments = parser.parse_args()

    faults = MENDED_FAULTS if arguments.mended else FAULTS + MENDED_FAULTS
    faults = [
        each for each in faults if any(name in each.path or name in each.effect for name in arguments.names or [""])
    ]
    caught = 0
    for fault in faults:
        judge = [] if arguments.device else ["--no-device"]
        step = 1 if fault.kind is None else KINDS
        options = [f"--seed={fault.kind or 0}", f"--step={step}", f"--count={arguments.count // step}", *judge]
        # Beside bin/, the program finds the build's own driver.
        with tempfile.TemporaryDirectory(dir=arguments.build.resolve()) as folder:
            finding = first_finding(build_with(fault, arguments.build.resolve(), Path(folder)), options)
        caught += finding is not None
        print(f"{fault.path}: {fault.effect}: {finding or 'MISSED'}", flush=True)
    print(f"{caught} of {len(faults)} caught")
    return 0 if faults and caught == len(faults) else 1


if __name__ == "__main__":
    sys.exit(main())
