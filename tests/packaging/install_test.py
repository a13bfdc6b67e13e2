"""An installed tree, after it is moved."""

import os
import re
import unittest
from pathlib import Path

from support import BUILD, HAS_GUI, HAS_MPI, SOURCE, InstalledTest


class Installed(InstalledTest):
    program: Path
    path: str

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.program = cls.prefix / "bin/tiezip"
        links = cls.scratch / "links"
        links.mkdir()
        (links / "tiezip").symlink_to(cls.program)
        cls.path = f"{links}:{os.environ['PATH']}"

    def test_runs_through_a_link_on_the_path(self) -> None:
        self.check_program("tiezip", self.prefix, PATH=self.path)

    def test_no_text_file_names_the_checkout_or_the_first_prefix(self) -> None:
        self.call("grep", "-rIlF", "-e", f"{SOURCE}/rewriter", "-e", f"{BUILD}/", "-e", self.scratch, self.prefix,
                  exits=1)

    @unittest.skipUnless(HAS_MPI, "built without MPI")
    def test_runs_on_ranks(self) -> None:
        output = self.call(SOURCE / "tests/support/local-mpirun", "-np", "2", self.program, "run",
                           self.prefix / "share/tiezip/library/permutations.pwl", "rev", "--values", "4 1 3 7",
                           "--type", "i64", "--engine", "mpi")
        self.assertEqual(output.split(), ["7", "3", "1", "4"])

    def test_a_program_alone_says_what_is_missing(self) -> None:
        alone = self.scratch / "alone/bin/tiezip"
        alone.parent.mkdir(parents=True)
        os.link(self.program, alone)
        (self.scratch / "imports.pwl").write_text('import "scans.pwl"\n')
        (self.scratch / "plain.pwl").write_text("same p = p\n")
        self.assertIn(f"missing from {alone.parents[1]}/share", self.call(alone, "verify", "imports.pwl", exits=2))
        self.assertIn("-DTIEZIP_GUI=ON", self.call(alone, "gui", exits=2))
        self.assertIn("-DTIEZIP_MPI=ON",
                      self.call(alone, "run", "plain.pwl", "same", "--random", "2", "--engine", "mpi", exits=2))

    def test_a_depfile_replaces_no_spec_and_no_output(self) -> None:
        spec = self.scratch / "kept.pwl"
        spec.write_text('import "scans.pwl"\n')
        for depfile in ("kept.pwl", "out.cpp", "./out.h"):
            self.assertIn("depfile would", self.call(self.program, "export", "schedule", spec, "psum", "-n", "1",
                                                     "--format", "cpp", "-o", "out.cpp", "--depfile", depfile, exits=2))
        self.assertEqual(spec.read_text(), 'import "scans.pwl"\n')
        self.assertEqual(list(self.scratch.glob("out.*")), [])

    def options_by_command(self, *command: str) -> dict[tuple[str, ...], set[str]]:
        """As --help gives them."""
        options, _, inner = self.call(self.program, *command, "--help").lower().partition("subcommands:")
        if not inner:
            return {command: set(re.findall(r"^ +(?:-\w, ?)?(--[\w-]+)", options, re.MULTILINE))}
        return {words: found for name in re.findall(r"^  (\w+)", inner, re.MULTILINE)
                for words, found in self.options_by_command(*command, name).items()}

    def test_the_man_page_has_every_option(self) -> None:
        page = self.call("man", "--warnings=w", "tiezip", MANPATH=self.prefix / "share/man", LC_ALL="C.UTF-8")
        self.assertNotIn("warning:", page)
        commands = self.options_by_command()
        self.assertIn("--depfile", commands["export", "schedule"])
        for command, options in commands.items():
            section = re.split(r"\n {0,3}\S", page.split(f"\n   tiezip {' '.join(command)}\n")[1])[0]
            self.assertEqual(options - set(re.findall(r"--[\w-]+", section)) - {"--help"}, set(), command)

    def complete(self, shell: str, line: str) -> list[str]:
        share = self.prefix / "share"
        if shell == "fish":
            command = ["fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]",
                       share / "fish/vendor_completions.d/tiezip.fish", line]
        elif shell == "zsh":
            # Its own functions work only in its line editor.
            command = ["zsh", "-fc", 'words=("${(@s: :)2}") CURRENT=$#words; _describe() { print -l -- ${${(P)2}%%:*} }; '
                       "source $1", "zsh", share / "zsh/site-functions/_tiezip", line]
        else:
            command = ["bash", "-c", 'source "$1"; mapfile -t COMP_WORDS < <(sed "s/=/ = /; s/= $/=/; s/ /\\n/g" <<<"$2"); '
                       'COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _tiezip tiezip; printf "%s\\n" "${COMPREPLY[@]}"',
                       "bash", share / "bash-completion/completions/tiezip", line]
        lines = self.call(*command, PATH=self.path, HOME=self.scratch).splitlines()
        return sorted(offer.split("\t")[0] for offer in lines if offer)

    def test_completion(self) -> None:
        (self.scratch / "own.pwl").write_text('import "scans.pwl"\n')
        for shell in ("bash", "zsh", "fish"):
            for line, offers in {
                "tiezip ex": ["explain", "export"],
                "tiezip export ": ["proof", "schedule"],
                "tiezip export schedule --dep": ["--depfile"],
                "tiezip run --json --engine n": ["native"],
                "tiezip run --engine=c": ["cube" if shell == "bash" else "--engine=cube"],
                "tiezip run --threads ": [],
                "tiezip run --threads 2 own.pwl ps": ["psum"],
                "tiezip man": [],
            }.items():
                with self.subTest(shell=shell, line=line):
                    self.assertEqual(self.complete(shell, line), offers)
        self.assertEqual(self.complete("fish", "tiezip verify a.pwl own"), ["own.pwl"])
        self.assertEqual(self.complete("fish", "tiezip run --input=own"), ["--input=own.pwl"])

    @unittest.skipUnless(HAS_GUI, "built without Qt")
    def test_the_desktop_entry_has_its_icon_and_types(self) -> None:
        share = self.prefix / "share"
        entry = share / "applications/tiezip.desktop"
        self.assertEqual(self.call("desktop-file-validate", entry), "")
        keys = dict(re.findall(r"^(\w+)=(.*)$", entry.read_text(), re.MULTILINE))
        self.assertTrue((share / f"icons/hicolor/scalable/apps/{keys['Icon']}.svg").exists())
        self.call("update-mime-database", share / "mime", XDG_DATA_HOME=share)
        self.assertEqual(sorted(keys["MimeType"].rstrip(";").split(";")), (share / "mime/types").read_text().split())


if __name__ == "__main__":
    unittest.main()
