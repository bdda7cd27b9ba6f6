# shellcheck shell=bash
# 32-bit x86 Linux, which a 64-bit kernel runs by itself: the core and the layer.

packages=(g++-i686-linux-gnu libc6-i386)
emulator=(env "LD_LIBRARY_PATH=$prefix/usr/lib/i386-linux-gnu:$prefix/lib/i386-linux-gnu"
  "VK_DRIVER_FILES=$prefix/usr/share/vulkan/icd.d/lvp_icd.i686.json")
options=("-DHONE_TEST_SUITES=ir|layer")
targets=(ir_test layer_test hone_layer_sample)
tests=(-R '^(ir|layer)_test$')
native_targets=(hone_layer hone_layer_sample)

get_dependencies() {
  unpack_debian_root i386
  sed -i "s|/usr/lib/|$prefix&|" "$prefix/usr/share/vulkan/icd.d/lvp_icd.i686.json"
}

# With both layers in one installation, each kind of program gets its own, whichever way it is asked for.
check_more() (
  local installed=$build/cross/installed way
  rm -rf "$installed"
  cmake --install "$native" --component layer --prefix "$installed"
  cmake --install "$build" --component layer --prefix "$installed"
  export XDG_DATA_HOME=$installed/share
  for way in ENABLE_HONE=1 VK_INSTANCE_LAYERS=VK_LAYER_HONE_compiler; do
    expect_rewrite env "$way" "$native/tests/bin/hone_layer_sample"
    expect_rewrite env "$way" "${emulator[@]}" "$build/tests/bin/hone_layer_sample"
  done
)
