"""Reflection beside SPIRV-Cross's, over the corpus. It runs only where SPIRV_CROSS names that program."""

import json
import os
import re
import shlex
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cli_support import ProgramTest

SPIRV_CROSS = os.environ.get("SPIRV_CROSS", "")
CORPUS = os.environ.get("HONE_CORPUS", "")

Item = dict[str, Any]

# Where the two differ by design, or SPIRV-Cross predates the extension.
EXPECTED_DIFFERENCES = {
    "image": "imageAtomic64|unknown-depth-state",  # Hone counts sampling with a comparison as a shadow
    "format": "imageAtomic64",
    "size": "scalar-(array|float)",  # the last member lies in an earlier one's padding, which Hone counts
    "used": "tileShading|hlsl-functionality",
}
IMAGE_LISTS = ("textures", "separate_images", "images", "subpass_inputs")
DIMENSIONS = {"1d": "1D", "2d": "2D", "3d": "3D", "cube": "Cube", "rectangle": "2DRect", "buffer": "Buffer"}


def facts_of(kind: str, ours: Item, theirs: Item, types: Item) -> Iterator[tuple[str, object, object]]:
    """Each fact about one resource, as Hone and as SPIRV-Cross give it."""
    if all(theirs.get("array_size_is_literal", [])):
        yield "array", ours.get("array", []), theirs.get("array", [])[::-1]
    if kind in IMAGE_LISTS:
        image = ours["image"]
        prefix = {"int32": "i", "uint32": "u"}.get(image["sampled_type"], "")
        shape = DIMENSIONS.get(image["dimension"], "") + "MS" * image["multisampled"] + "Array" * image["arrayed"]
        shadow = "Shadow" * (image["shadow"] and kind == "textures")
        yield "image", prefix + shape + shadow, re.sub("sampler|texture|image|subpassInput", "", theirs["type"])
    if kind == "images":
        yield "format", ours["image"].get("format"), theirs.get("format")
    if kind in ("images", "ssbos"):
        yield "access", (ours["readable"], ours["writable"]), ("writeonly" not in theirs, "readonly" not in theirs)
    if "block_size" in theirs:
        yield "size", ours.get("size"), theirs["block_size"]
        for our_member, their_member in zip(ours["members"], types[theirs["type"]]["members"], strict=True):
            yield "offset", our_member.get("offset"), their_member.get("offset")


@unittest.skipUnless(SPIRV_CROSS and CORPUS, "needs SPIRV_CROSS and HONE_CORPUS")
class LikeSpirvCross(ProgramTest):
    def facts(self, name: str) -> Iterator[tuple[str, object, object]]:
        run = self.execute(f"{shlex.quote(SPIRV_CROSS)} {name}.spv --reflect", None)
        if run.status != 0:
            return
        ours, theirs = json.loads(self.read(f"{name}.json")), json.loads(run.output)
        for kind in (*IMAGE_LISTS, "separate_samplers", "ssbos", "ubos"):
            for resource in theirs.get(kind, []):
                place = resource.get("set", 0), resource.get("binding")
                found = [binding for binding in ours["bindings"] if (binding["set"], binding["binding"]) == place]
                if len(found) == 1:  # aliases cannot be paired
                    yield from facts_of(kind, found[0], resource, theirs.get("types", {}))
        line = f"{shlex.quote(SPIRV_CROSS)} {name}.spv -V --remove-unused-variables --dump-resources"
        listing = self.execute(line, None).errors
        if "ssbos" in listing and len(ours["entry_points"]) == 1:
            places = re.findall(r"(?:\(Set : (\d+)\) )?\(Binding : (\d+)\)", listing)
            used = {(binding["set"], binding["binding"]) for binding in ours["bindings"] if binding["entry_points"]}
            yield "used", used, {(int(number or 0), int(binding)) for number, binding in places}

    def test_the_corpus(self) -> None:
        modules = [line.split("\t") for line in Path(CORPUS, "modules.tsv").read_text().splitlines()]
        jobs = [
            f"{shlex.quote(f'{CORPUS}/{path}')} --target-env={target} -O0 -o {i}.spv --reflect {i}.json\n"
            for i, (path, target) in enumerate(modules)
        ]
        self.write("batch", "".join(jobs))
        self.execute("hone compile --batch batch")
        facts = [(path, *fact) for i, (path, _) in enumerate(modules) for fact in self.facts(str(i))]
        self.assertGreater(len(facts), len(modules))
        differences = [
            (path, fact, ours, theirs)
            for path, fact, ours, theirs in facts
            if ours != theirs and not re.search(EXPECTED_DIFFERENCES.get(fact, "^$"), path)
        ]
        self.assertEqual(differences, [])


if __name__ == "__main__":
    unittest.main()
