"""Holds the manual to the program, which must be on PATH, and to the sources."""
import os
import re
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from examples import follow
from pages import ROOT, parse, read_manual

MANUAL = read_manual()
SOURCE_FOLDERS = ("rewriter", "prover", "exec", "workspace", "cli", "gui", "tests", "bench", "library", "cmake",
                  "docs", "examples", "packaging", ".ci")
OPTION = r"(?<![\w-])--?[a-z][a-z-]*"


def help_by_command(command: str = "tiezip") -> dict[str, str]:
    text = subprocess.run([*command.split(), "--help"], capture_output=True, encoding="utf-8", check=True).stdout
    found = {command: text}
    listed = text.partition("Subcommands:\n")[2].partition("\n\n")[0]
    for name in re.findall(r"^  (\w+)", listed, re.MULTILINE):
        found |= help_by_command(f"{command} {name}")
    return found


def options_in(help_text: str) -> list[list[str]]:
    """Each with all its spellings."""
    return [re.findall(OPTION, names) for names in re.findall(r"^  (-\S+)", help_text, re.MULTILINE)]


class Manual(unittest.TestCase):
    def assert_none(self, faults: list[str]) -> None:
        if faults:
            self.fail("\n" + "\n".join(faults))

    def test_examples_do_what_they_show(self) -> None:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            reports = dict(zip((page.name for page in MANUAL), pool.map(follow, MANUAL)))
        print(f"{sum(report.commands for report in reports.values())} commands were run. These blocks were not:",
              *(block for report in reports.values() for block in report.exempt), sep="\n  ")
        self.assert_none([fault for report in reports.values() for fault in report.faults])
        for name in ("README.md", "docs/tutorial.md"):
            self.assertGreater(reports[name].commands, 0, f"no example was found in {name}")

    def test_links_lead_somewhere(self) -> None:
        anchors = {ROOT / page.name: page.anchors for page in MANUAL}
        faults = []
        for page in MANUAL:
            for link in page.links:
                path, _, anchor = link.partition("#")
                target = ((ROOT / page.name).parent / (path or Path(page.name).name)).resolve()
                if "://" not in link and not (anchor in anchors.get(target, ()) if anchor else target.exists()):
                    faults.append(f"{page.name}: {link}")
        self.assert_none(faults)

    def test_the_readme_lists_every_page(self) -> None:
        self.assert_none([page.name for page in MANUAL[1:] if page.name not in MANUAL[0].links])

    def test_named_sources_exist(self) -> None:
        sources = "".join(f"/{path.relative_to(ROOT)}\n" for folder in SOURCE_FOLDERS
                          for path in (ROOT / folder, *(ROOT / folder).rglob("*")))
        faults = []
        for page in MANUAL:
            for span in filter(re.compile(r"[\w./-]+").fullmatch, page.spans):
                is_source = span.endswith((".cpp", ".hpp")) or ("/" in span and span.split("/")[0] in SOURCE_FOLDERS)
                is_of_an_example = any(span in block.text or span in block.options.values() for block in page.blocks)
                if is_source and not is_of_an_example and f"/{span.rstrip('/')}\n" not in sources:
                    faults.append(f"{page.name}: {span}")
        self.assert_none(faults)

    def test_all_that_the_help_names_is_in_the_manual(self) -> None:
        helps = help_by_command()
        self.assertIn(["--format"], options_in(helps["tiezip export schedule"]))
        faults = []
        for command, help_text in helps.items():
            text = "\n".join(page.text for page in MANUAL if command in page.text and page.name != "CHANGELOG.md")
            named = {*re.findall(OPTION, text), "--help"}
            faults += [] if text else [f"no page has `{command}`"]
            faults += [f"no page on `{command}` has {names[-1]}" for names in options_in(help_text)
                       if named.isdisjoint(names)]
            faults += [f"no page runs `{example}`" for example in re.findall(r"^Example: (.*)", help_text, re.MULTILINE)
                       if f"\n$ {example}\n" not in text]
        self.assert_none(faults)

    def test_commands_that_are_not_run_have_real_options(self) -> None:
        helps = help_by_command()
        faults = []
        for block in (block for page in MANUAL for block in page.blocks):
            if block.language != "text" and "not-run" not in block.options:
                continue
            for line in re.findall(r"\btiezip [a-z][^#\n]*", block.text):
                command = max((name for name in helps if line.startswith(name)), key=len)
                known = {name for names in options_in(helps[command]) for name in names}
                faults += [f"{block.place}: `{command}` has no {name}" for name in re.findall(OPTION, line)
                           if name not in known]
        self.assert_none(faults)


class Examples(unittest.TestCase):
    def faults_of(self, info: str, text: str) -> list[str]:
        return follow(parse("page.md", f"```{info}\n{text}\n```\n")).faults

    def test_a_true_example_passes(self) -> None:
        self.assertEqual(self.faults_of("console", "$ seq 9 12; exit 3\n…\n1…\n[exit 3]"), [])
        self.assertEqual(self.faults_of('console prompt="> "', "$ tr a b\n> a\nb"), [])

    def test_a_false_or_unmarked_example_fails(self) -> None:
        for info, text in [("console", "$ echo 1\n2"), ("console", "$ echo 1"), ("console", "$ seq 2\n1…"),
                           ("console", "$ false"), ("console", "$ true\n[exit 1]"), ("console", "tiezip gui"),
                           ("pwl", "example 1 = 2"), ("pwl file=a.pwl", "f x = g x"), ("", "tiezip gui"),
                           ("text", "$ tiezip gui"), ("sh not-run", "tiezip gui"), ("text flie=a", "a"),
                           ("pwl from=library/paper.pwl", "no such line")]:
            with self.subTest(info=info, text=text):
                self.assertEqual(len(self.faults_of(info, text)), 1)


if __name__ == "__main__":
    unittest.main()
