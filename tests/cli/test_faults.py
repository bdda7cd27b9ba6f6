"""Whatever goes wrong, an output is whole or untouched."""

import os
import resource
import signal
import subprocess
import time
import unittest

from cli_support import ProgramTest, assembly


class Faults(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.assemble("a.spv", assembly())
        self.write("old.spv", "the old output")

    def assert_nothing_changed(self) -> None:
        self.assertEqual(self.files(), {"a.spv", "old.spv"})
        self.assertEqual(self.read("old.spv"), b"the old output")

    def test_write_that_fails_halfway(self) -> None:
        done = subprocess.run(
            self.command("hone compile a.spv -o old.spv"),
            cwd=self.folder,
            capture_output=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40, 40)),
        )
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"cannot write 'old.spv': File too large", done.stderr)
        self.assert_nothing_changed()

    def test_full_disk(self) -> None:
        self.assertIn("No space left", self.execute("hone compile a.spv -o /dev/full", 1).errors)

    def test_missing_folder(self) -> None:
        self.assertIn("cannot write 'no/x.spv'", self.execute("hone compile a.spv -o no/x.spv", 1).errors)
        self.assertIn("Not a directory", self.execute("hone compile a.spv --out-dir old.spv", 1).errors)
        self.execute("hone compile a.spv -o old.spv -MF no/x.d", 1)
        self.assert_nothing_changed()

    @unittest.skipIf(os.geteuid() == 0, "root may write anywhere")
    def test_unwritable_folder(self) -> None:
        self.folder.chmod(0o500)
        self.assertIn("Permission denied", self.execute("hone compile a.spv -o old.spv", 1).errors)
        self.assert_nothing_changed()

    def test_closed_pipe(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        done = subprocess.run(
            self.command("hone compile a.spv -o -"), cwd=self.folder, stdout=writer, stderr=subprocess.PIPE
        )
        os.close(writer)
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"Broken pipe", done.stderr)

    def test_interrupt(self) -> None:
        whole = self.execute("hone compile -O0 a.spv -o -").output
        for attempt, number in enumerate([signal.SIGTERM, signal.SIGINT] * 3):
            out = self.folder / f"out{attempt}"
            out.mkdir()
            self.write("batch", "".join(f"a.spv -o {out.name}/{i}.spv\n" for i in range(4000)))
            with subprocess.Popen(
                self.command("hone compile -j4 -O0 --skip-validation --batch batch"),
                cwd=self.folder,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            ) as process:
                while not (out / "20.spv").exists() and process.poll() is None:
                    time.sleep(0.002)
                process.send_signal(number)
            self.assertIn(process.returncode, (-number, 0))
            self.assertEqual({(path.suffix, path.read_bytes()) for path in out.iterdir()}, {(".spv", whole)})

    def test_two_inputs_with_one_output(self) -> None:
        (self.folder / "link").symlink_to(".")
        self.write("sub/a.spv", self.read("a.spv"))
        self.write("batch", "a.spv -o old.spv\nsub/a.spv -o link/sub/../old.spv\n")
        for arguments in ("a.spv sub/a.spv --out-dir out", "--batch batch", "a.spv -o old.spv --reflect ./old.spv"):
            self.assertIn("would both", self.execute(f"hone compile {arguments}", 2).errors)
        self.assertEqual(self.read("old.spv"), b"the old output")

    def test_only_a_binary_is_replaced_in_place(self) -> None:
        self.write("a.spvasm", assembly())
        self.assertIn("overwritten", self.execute("hone compile a.spvasm -o ./a.spvasm", 2).errors)
        expected = self.execute("hone compile a.spv -o -").output
        self.execute("hone compile a.spv -o a.spv")
        self.assertEqual(self.read("a.spv"), expected)

    def test_links_and_permissions_survive(self) -> None:
        (self.folder / "old.spv").chmod(0o640)
        (self.folder / "link.spv").symlink_to("old.spv")
        self.execute("hone compile a.spv -o link.spv")
        self.assertEqual(self.read("old.spv"), self.execute("hone compile a.spv -o -").output)
        self.assertEqual((self.folder / "old.spv").stat().st_mode & 0o777, 0o640)

    def test_oversized_input(self) -> None:
        os.truncate(self.folder / "a.spv", 1 << 32)
        for name in ("a.spv", "/dev/zero"):
            self.assertIn("the limit is 256 MiB", self.execute(f"hone compile {name} -o old.spv", 1).errors)
        self.assert_nothing_changed()


if __name__ == "__main__":
    unittest.main()
