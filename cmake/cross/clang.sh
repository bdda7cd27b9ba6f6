# shellcheck shell=bash
# Clang and libc++: the core and the layer. Debian's glslang and SPIRV-Tools need libstdc++, so the program that loads
# the layer is the native build's.

packages=(clang-19)
options=(-DHONE_CORE_ONLY=ON -DHONE_BUILD_LAYER=ON)
targets=(hone_layer)
native_targets=(hone_layer_sample)

get_dependencies() { unpack_debian_packages "$prefix" libc++{,abi}-19-dev; }

check_more() {
  expect_rewrite env "VK_ADD_LAYER_PATH=$build/share/vulkan/explicit_layer.d" VK_INSTANCE_LAYERS=VK_LAYER_HONE_compiler \
    "$native/tests/bin/hone_layer_sample"
}
