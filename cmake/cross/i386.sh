# shellcheck shell=bash
# 32-bit x86 Linux, which a 64-bit kernel runs by itself: the core and the layer.

packages=(g++-i686-linux-gnu libc6-i386)
emulator=(env "LD_LIBRARY_PATH=$prefix/usr/lib/i386-linux-gnu:$prefix/lib/i386-linux-gnu"
  "VK_DRIVER_FILES=$prefix/usr/share/vulkan/icd.d/lvp_icd.i686.json")
options=("-DHONE_TEST_SUITES=ir|layer")
targets=(ir_test layer_test hone_layer_sample)
tests=(-R '^(ir|layer)_test$')

get_dependencies() { unpack_debian_root i386; }
