# shellcheck shell=bash
# 64-bit Arm Linux, under qemu: the core and the layer.

packages=(g++-aarch64-linux-gnu qemu-user)
emulator=(qemu-aarch64 -L "$prefix" -E "VK_DRIVER_FILES=$prefix/usr/share/vulkan/icd.d/lvp_icd.aarch64.json")
options=("-DHONE_TEST_SUITES=ir|layer")
targets=(ir_test layer_test)
tests=(-R '^(ir|layer)_test$')

get_dependencies() { unpack_debian_root arm64; }
