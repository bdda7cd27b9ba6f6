"""`hone compile --reflect`."""

import unittest

from cli_support import ProgramTest, assembly, fragment

COMPUTE = """#version 450
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x_id = 9, local_size_x = 8, local_size_y = 4) in;
layout(constant_id = 0) const bool on = true;
layout(constant_id = 1) const int64_t offset = -5000000000l;
layout(constant_id = 2) const float16_t half_scale = -1.5hf;
layout(constant_id = 3) const int16_t small = -2s;
layout(push_constant) uniform Push { layout(offset = 16, row_major) mat2x3 turn; } push;
layout(set = 1, binding = 0) uniform Settings { vec3 direction; float weights[3]; };
layout(set = 1, binding = 1) buffer Data { uint count; uvec2 items[]; } data[6];
layout(binding = 0) uniform sampler2D combined;
layout(binding = 1) uniform texture2D textures[];
layout(binding = 2) uniform sampler plain;
layout(binding = 3, r32f) uniform image2D storage;
layout(binding = 4) uniform samplerBuffer texels;
layout(binding = 5, r32f) uniform imageBuffer storage_texels;
void main() {
  data[0].count = uint(on) + uint(offset) + uint(half_scale) + uint(small) + uint(push.turn[0].x);
  data[0].items[0] = uvec2(textureSize(sampler2D(textures[data[0].count], plain), 0));
}
"""


class Reflection(ProgramTest):
    def test_compute_shader(self) -> None:
        self.write("a.comp", COMPUTE)
        found = self.reflect("a.comp")
        self.assertEqual(
            found["entry_points"],
            [{"name": "main", "stage": "compute", "workgroup_size": [8, 4, 1], "workgroup_size_ids": [9, None, None]}],
        )
        bindings = {binding["name"]: binding for binding in found["bindings"]}
        self.assertEqual(
            {name: (b["set"], b["binding"], b["descriptor_type"], b["count"]) for name, b in bindings.items()},
            {
                "Settings": (1, 0, "uniform_buffer", 1),
                "data": (1, 1, "storage_buffer", 6),
                "combined": (0, 0, "combined_image_sampler", 1),
                "textures": (0, 1, "sampled_image", 0),
                "plain": (0, 2, "sampler", 1),
                "storage": (0, 3, "storage_image", 1),
                "texels": (0, 4, "uniform_texel_buffer", 1),
                "storage_texels": (0, 5, "storage_texel_buffer", 1),
            },
        )
        self.assertEqual((bindings["Settings"]["size"], bindings["data"]["size"]), (64, 8))
        self.assertEqual(
            bindings["data"]["members"][1],
            {"name": "items", "offset": 8, "type": "uint32x2", "array": [0], "array_stride": 8},
        )
        (push,) = found["push_constants"]
        self.assertEqual(
            (push["size"], push["members"][0]["type"], push["members"][0]["row_major"]), (40, "float32x2x3", True)
        )
        self.assertEqual(
            {constant["id"]: (constant["type"], constant["default"]) for constant in found["specialization_constants"]},
            {0: ("bool", True), 1: ("int64", -5000000000), 2: ("float16", -1.5), 3: ("int16", -2), 9: ("uint32", 8)},
        )

    def test_inputs_and_outputs_leave_built_ins_out(self) -> None:
        self.write("a.frag", fragment("uv, gl_FragCoord.xy", "layout(location = 2) in vec2 uv;"))
        found = self.reflect("a.frag")
        self.assertEqual(found["inputs"], [{"name": "uv", "type": "float32x2", "location": 2, "entry_points": [0]}])
        self.assertEqual(
            found["outputs"], [{"name": "colour", "type": "float32x4", "location": 0, "entry_points": [0]}]
        )

    def test_each_entry_point_has_its_own_size_and_variables(self) -> None:
        text = assembly(
            annotations="OpDecorate %place Location 4",
            declarations="""%pointer = OpTypePointer Input %uint
            %place = OpVariable %pointer Input
            %other = OpFunction %void None %signature
            %start = OpLabel
            OpReturn
            OpFunctionEnd""",
        )
        self.write("a", text.replace('"main"', '"main"\nOpEntryPoint Vertex %other "other" %place'))
        found = self.reflect("a")
        self.assertEqual([entry.get("workgroup_size") for entry in found["entry_points"]], [[1, 1, 1], None])
        self.assertEqual(found["inputs"][0]["entry_points"], [1])

    def test_images_access_and_use(self) -> None:
        declarations = """layout(binding = 0) uniform sampler2DArrayShadow shadows;
            layout(binding = 1) uniform usampler3D volume;
            layout(binding = 2, rgba16f) uniform writeonly image2D target;
            layout(binding = 3) readonly buffer In { float a, b; } source;
            layout(binding = 4) buffer Mixed { readonly float a; float b; } mixed;
            layout(binding = 5) uniform itexture2DMS unused;
            layout(push_constant) uniform Push { float f; } push;
            float depth() { return texture(shadows, vec4(source.a)); }"""
        body = "gl_FragDepth = depth() + push.f + texture(volume, vec3(0)).x;"
        self.write("a.frag", f"#version 450\n{declarations}\nvoid main() {{ {body} }}")
        found = self.reflect("a.frag")
        bindings = {binding["name"]: binding for binding in found["bindings"]}
        self.assertEqual(
            {name: (b["type"], *b["image"].values()) for name, b in bindings.items() if "image" in b},
            {
                "shadows": ("opaque", "2d", True, True, False, "float32"),
                "volume": ("opaque", "3d", False, False, False, "uint32"),
                "target": ("opaque", "2d", False, False, False, "float32", "rgba16f"),
                "unused": ("opaque", "2d", False, False, True, "int32"),
            },
        )
        self.assertEqual({name for name, b in bindings.items() if b["writable"]}, {"target", "mixed"})
        self.assertEqual({name for name, b in bindings.items() if not b["readable"]}, {"target"})
        self.assertEqual({name for name, b in bindings.items() if b["entry_points"]}, {"shadows", "volume", "source"})
        self.assertEqual(found["push_constants"][0]["entry_points"], [0])

    def test_computed_lengths_are_given_at_their_defaults(self) -> None:
        declarations = """layout(constant_id = 0) const int count = 5;
            layout(binding = 0) uniform Table { vec4 head; vec4 rows[count + 1]; };
            layout(binding = 1) uniform sampler2D pictures[count > 4 ? count * 2 : 1];"""
        self.write("a.frag", fragment("rows[count]", declarations))
        table, pictures = sorted(self.reflect("a.frag")["bindings"], key=lambda binding: int(binding["binding"]))
        rows = table["members"][1]
        self.assertEqual((table["size"], rows["array"], rows["default_array"]), (112, [None], [6]))
        self.assertEqual((pictures["count"], pictures["default_count"]), (None, 10))

    def test_names_stay_text(self) -> None:
        annotations = 'OpName %c "a\\"b\\\\c\n?"\nOpDecorate %c SpecId 1'
        text = assembly(annotations=annotations, declarations="%c = OpSpecConstant %uint 3")
        self.write("a", text.encode().replace(b"?", b"\xff"))
        self.assertEqual(self.reflect("a")["specialization_constants"][0]["name"], 'a"b\\c\n\ufffd')


if __name__ == "__main__":
    unittest.main()
