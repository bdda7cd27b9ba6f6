"""--profile, with files in the form that `vulkaninfo --json` writes."""

import json
import unittest
from typing import Any

from cli_support import ProgramTest

SHADER = """#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_KHR_shader_subgroup_vote : require
layout(binding = 0) buffer Data { double real; int64_t whole; };
void main() { if (subgroupAny(real > gl_GlobalInvocationID.x)) real = double(whole); }
"""


def block(features: dict[str, bool], operations: tuple[str, ...] = ("BASIC", "VOTE")) -> dict[str, Any]:
    bits = [f"VK_SUBGROUP_FEATURE_{name}_BIT" for name in operations]
    return {
        "features": {"VkPhysicalDeviceFeatures": features},
        "properties": {"VkPhysicalDeviceSubgroupProperties": {"subgroupSize": 4, "supportedOperations": bits}},
    }


def profile(*choices: dict[str, Any], version: str = "1.1.0") -> str:
    blocks = {f"device{number}": choice for number, choice in enumerate(choices)}
    listed = list(blocks) if len(blocks) == 1 else [list(blocks)]
    return json.dumps({"capabilities": blocks, "profiles": {"VP": {"api-version": version, "capabilities": listed}}})


class Profile(ProgramTest):
    def compile(self, content: str | bytes, program: str = "hone compile --target-env=vulkan1.1") -> tuple[str, str]:
        """The 64-bit capabilities that are left, and the messages."""
        self.write("a.comp", SHADER)
        self.write("device.json", content)
        errors = self.execute(f"{program} --profile device.json a.comp -o a.spv").errors
        text = self.disassemble("a.spv")
        return " ".join(name for name in ("Float64", "Int64") if f"OpCapability {name}" in text), errors

    def test_it_lowers_only_what_the_device_lacks(self) -> None:
        with_doubles = block({"shaderFloat64": True, "shaderInt64": False})
        with_integers = block({"shaderInt64": True})
        self.assertEqual(self.compile(profile(with_doubles)), ("Float64", ""))
        self.assertEqual(self.compile(profile(with_integers), "hone-glslc --target-env=vulkan1.1"), ("Int64", ""))
        self.assertEqual(
            self.compile(profile(with_integers), "hone-glslang --quiet --target-env vulkan1.1"), ("Int64", "")
        )
        self.assertIn("still needs", self.compile(profile(block({}, ())), "hone-glslang --target-env vulkan1.1")[1])
        self.assertEqual(self.compile(profile(with_doubles, with_integers)), ("", ""))
        self.assertEqual(self.compile((profile(with_integers) + "\r\n").encode("utf-16")), ("Int64", ""))

    def test_it_names_what_is_still_needed(self) -> None:
        left, errors = self.compile(profile(block({}, ("BASIC",)), version="1.0.61"))
        self.assertEqual(left, "")
        self.assertEqual(errors.count("warning"), 2, errors)
        self.assertIn("still needs SPIR-V 1.3, and the profile lacks VK_VERSION_1_1", errors)
        self.assertIn("capability GroupNonUniformVote, and the profile lacks VK_SUBGROUP_FEATURE_VOTE_BIT", errors)

    def test_a_file_that_is_no_profile_is_named(self) -> None:
        self.write("a.comp", SHADER)
        for content, cause in (
            ("{", "parse error at line 1"),
            ("[]", 'no "profiles"'),
            (profile(block({}), version="two"), "api-version is 'two'"),
            ('{"profiles": {"VP": {"capabilities": ["device"]}}, "capabilities": {}}', "'device' not found"),
        ):
            self.write("bad.json", content)
            errors = self.execute("hone compile --profile bad.json a.comp -o a.spv", 2).errors
            self.assertIn("bad.json is not a Vulkan profile", errors)
            self.assertIn(cause, errors)
        self.assertIn("missing.json", self.execute("hone compile --profile missing.json a.comp -o a.spv", 2).errors)
        self.assertNotIn("a.spv", self.files())


if __name__ == "__main__":
    unittest.main()
