"""`hone test`, `hone check`, `hone exec` and the layer, on Wine's Vulkan driver."""

import json
import os
import unittest
from unittest import mock

from cli_support import HEAD
from test_test import ENDLESS, PASSING
from wine_support import BUILD, WindowsTest, windows_path

SAMPLE = windows_path(BUILD / "tests/bin/hone_layer_sample.exe")
ECHO = windows_path(BUILD / "tests/bin/hone_echo.exe")
LOWERED = "summary: 1 rewritten (0 specialized, 1 lowered"


class Scripts(WindowsTest):
    def test_workers_go_on_after_a_failure_and_a_hang(self) -> None:
        self.write("試験/fail.amber", PASSING + "EXPECT i IDX 0 EQ 12345\n")
        self.write("試験/hang.amber", ENDLESS)
        for name in ("one", "two", "left out"):
            self.write(f"試験/pass/{name}.amber", PASSING)
        filters = "--filter pass/?ne --filter two --filter fail"
        run = self.execute(f"hone test -j2 試験 {filters} --json 結果.json", 1)
        self.assertIn("\n2 passed, 1 failed, 0 skipped\n", run.text)
        self.assertEqual(run.errors.count("hone test -j2"), 1)
        self.assertIn("試験\\\\pass\\\\one.amber", json.dumps(json.loads(self.read("結果.json")), ensure_ascii=False))
        run = self.execute("hone test -j1 --native --timeout 8 試験\\hang.amber 試験\\pass\\one.amber", 1)
        self.assertIn("timed out after 8 s", run.text)
        self.assertIn("\n1 passed, 1 failed, 0 skipped\n", run.text)

    def test_check(self) -> None:
        self.write("a.comp", HEAD + "layout(binding = 0) buffer B { int v[]; };\nvoid main() { v[0] = v[1] * 2; }\n")
        self.assertIn("\n1 passed, 0 failed", self.execute("hone check a.comp").text)

    def test_bad_usage_crosses_from_the_dll(self) -> None:
        self.assertIn("unknown argument", self.execute("hone test --no-such-flag", 2).errors)


class Layer(WindowsTest):
    def test_exec_passes_arguments_and_status_on(self) -> None:
        words = ["two words", 'a"b', "C:\\my dir\\", "", "光", '\\"']
        run = self.execute(f"hone exec -- {ECHO} " + " ".join(f"'{word}'" for word in words), len(words))
        self.assertEqual((run.text, run.errors), ("".join(f"[{word}]" for word in words), ""))
        self.assertIn("cannot run no-such-program", self.execute("hone exec no-such-program", 127).errors)

    def test_exec_warns_where_the_loader_takes_no_layers(self) -> None:
        with mock.patch.dict(os.environ, WINEDLLOVERRIDES="vulkan-1=b"):
            self.assertIn("does not find the layer", self.execute(f"hone exec {ECHO}").errors)

    def test_a_program_has_its_shader_rewritten_dumped_and_cached(self) -> None:
        line = f"hone exec --lower=int64 --summary --dump-dir 吐 --cache-dir 蔵 --log-file 記.txt {SAMPLE}"
        self.execute(line)
        self.execute(line)
        first, second = self.read("記.txt").decode().splitlines()
        self.assertIn(LOWERED, first)
        self.assertEqual((first[-8:], second[-8:]), ("0 cached", "1 cached"))
        self.assertEqual(len(json.loads(self.execute("hone report --json 吐").output)["shaders"]), 1)

    def register(self, kind: str, path: str) -> None:
        value = f"HKLM\\Software\\Khronos\\Vulkan\\{kind} /v '{path}' /f"
        self.execute(f"reg add {value} /t REG_DWORD /d 0")
        self.addCleanup(self.execute, f"reg delete {value}")

    def test_the_registry_names_the_layer_and_its_settings(self) -> None:
        self.write("設定/vk_layer_settings.txt", "hone_compiler.lower = int64\r\nhone_compiler.summary = true\r\n")
        self.register("Settings", windows_path(self.folder / "設定/vk_layer_settings.txt"))
        self.register("ImplicitLayers", windows_path(BUILD / "share/vulkan/implicit_layer.d/VkLayer_hone.json"))
        self.assertEqual(self.execute(SAMPLE).errors, "")
        with mock.patch.dict(os.environ, ENABLE_HONE="1"):
            self.assertIn(LOWERED, self.execute(SAMPLE).errors)


if __name__ == "__main__":
    unittest.main()
