# shellcheck shell=bash
# 64-bit Windows: built with MinGW-w64, and run under Wine. Debian has no Windows builds of the dependencies, so they
# are built from its source packages.

packages=(dpkg-dev g++-mingw-w64-x86-64-posix libz-mingw-w64-dev wine wine64 xvfb)
emulator=("$root/cmake/cross/wine" "$build")
options=("-DHONE_TEST_SUITES=api|ir|passes|windows")
targets=(all)

# unpack_sources RELEASE PACKAGE...: into the current folder. With lists of its own, apt needs no rights.
unpack_sources() {
  mkdir -p "$1"/{sources,lists/partial}
  sed -E "/^$/q; s/^Types:.*/Types: deb-src/; s/^Suites:.*/Suites: $1/" /etc/apt/sources.list.d/debian.sources \
    >"$1/sources/debian.sources"
  local apt=(apt-get -qq "-oDir::Etc::SourceParts=$PWD/$1/sources" "-oDir::State::Lists=$PWD/$1/lists"
    -oDir::Cache::{pkgcache,srcpkgcache}= "-oAPT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  "${apt[@]}" source "${@:2}"
}

# build_dependency SOURCE TARGET [OPTION...]: in the folder built/NAME.
build_dependency() {
  local folder=built/${1##*/}
  cmake -S "$1" -B "$folder" -G Ninja --toolchain "$root/cmake/cross/windows.cmake" --log-level=ERROR -Wno-dev \
    --no-warn-unused-cli "-DHONE_CROSS_PREFIX=$prefix" "-DCMAKE_INSTALL_PREFIX=$prefix" -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O1 -DNDEBUG -w" "${@:3}"
  cmake --build "$folder" --parallel "$cores" --target "$2"
}

# Wine's own vulkan-1.dll loads no layers. Khronos' loader does, with Wine's as its driver. Wine runs every program as
# an elevated one, for which a loader ignores the environment unless it is built not to.
build_vulkan_loader() {
  local source
  source=$(echo vulkan-loader-*/)
  build_dependency "${source}vulkan-headers" install -DVULKAN_HEADERS_ENABLE_{MODULE,TESTS}=OFF \
    "-DCMAKE_INSTALL_PREFIX=$PWD/headers"
  mkdir -p "${source}loader/generated"
  # CMake needs the generated files to be there before it will say how to make them.
  python3 "${source}scripts/generate_source.py" "${source}vulkan-headers/registry"
  build_dependency "${source%/}" install "-DVulkanHeaders_DIR=$PWD/headers/share/cmake/VulkanHeaders" \
    -DLOADER_USE_UNSAFE_FILE_SEARCH=ON -DUSE_MASM=OFF
}

get_dependencies() (
  mkdir -p "$prefix"/{include,share/cmake,share/vulkan,work}
  cd "$prefix/work"
  cp -r /usr/include/{nlohmann,spirv,vk_video,vulkan,xxhash.h} "$prefix/include"
  cp -r /usr/share/cmake/{nlohmann_json,SPIRV-Headers} "$prefix/share/cmake"
  cp -r /usr/share/vulkan/registry "$prefix/share/vulkan"
  unpack_sources bookworm glslang libpng1.6 spirv-tools
  unpack_sources trixie vulkan-loader # the output does not depend on its version

  build_vulkan_loader
  build_dependency libpng1.6-* install -DPNG_{EXECUTABLES,SHARED,TESTS}=OFF
  build_dependency /usr/src/googletest install
  build_dependency glslang-* install -DENABLE_{CTEST,OPT,SPVREMAPPER}=OFF
  # Hone does not use its optimizer, which would take four times as long as the rest.
  build_dependency spirv-tools-* SPIRV-Tools-static "-DSPIRV-Headers_SOURCE_DIR=$prefix" \
    -DSPIRV_SKIP_{EXECUTABLES,TESTS}=ON -DSPIRV_WERROR=OFF
  cmake -DCMAKE_INSTALL_LOCAL_ONLY=ON -P built/spirv-tools-*/source/cmake_install.cmake
  cp -r spirv-tools-*/include/spirv-tools "$prefix/include"
  rm -r "$prefix/work"
)

# Wine's driver needs a display. Its server stays, so that no test waits for it to start or to let go of a pipe.
start_wine() {
  local number
  exec {number}< <(exec Xvfb -displayfd 1 -nolisten tcp 2>/dev/null)
  display_process=$!
  trap 'WINEPREFIX=$build/wine wineserver --kill; kill "$display_process"' EXIT
  read -ru "$number" DISPLAY
  export DISPLAY=:$DISPLAY
  mkdir -p "$build/wine"
  WINEPREFIX=$build/wine wineserver --persistent </dev/null &>/dev/null
  "${emulator[@]}" wineboot </dev/null &>/dev/null
  cp --remove-destination "$prefix/bin/vulkan-1.dll" "$build/wine/drive_c/windows/system32"
}

check_more() {
  start_wine
  run_tests --timeout 300
  # Wine keeps the variables that start with VK_ from its programs.
  expect_rewrite "${emulator[@]}" "$build/bin/hone.exe" exec --summary --lower=int64 --cache-size=0 \
    "$build/tests/bin/hone_layer_sample.exe"
}
