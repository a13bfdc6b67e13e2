"""Follows a page from top to bottom in a scratch folder, as a reader would.

docs/contributing.md says how examples are written.
"""
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from pages import ROOT, Block, Page

SECONDS_FOR_A_COMMAND = 300


@dataclass
class Example:
    command: str
    given: str = ""
    output: str = ""
    exit_code: int = 0


@dataclass
class Report:
    commands: int = 0
    exempt: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def examples_in(block: Block) -> list[Example]:
    prompt = block.options.get("prompt")
    examples: list[Example] = []
    for line in block.text.replace("\\\n", "").splitlines():
        if line.startswith("$ "):
            examples.append(Example(line[2:]))
        elif prompt and line.startswith(prompt):
            examples[-1].given += line.removeprefix(prompt) + "\n"
        elif ending := re.fullmatch(r"\[exit (\d+)\]", line):
            examples[-1].exit_code = int(ending[1])
        else:
            examples[-1].output += line + "\n"
    return examples


def shows(shown: str, printed: str) -> bool:
    """An ellipsis stands for any text within its line, or alone for any number of lines."""
    pattern = "".join(
        r"(?:.*\n)*" if line.strip() == "…" else ".*".join(map(re.escape, line.rstrip().split("…"))) + r" *\n"
        for line in shown.rstrip().splitlines())
    return re.fullmatch(pattern, printed.rstrip() + "\n" if printed.strip() else "") is not None


class Reader:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.report = Report()

    def follow(self, block: Block) -> None:
        if unknown := block.options.keys() - {"file", "add", "from", "prompt", "not-run"}:
            self.fault(block, f"there is no option {', '.join(unknown)}")
        elif reason := block.options.get("not-run"):
            self.report.exempt.append(f"{block.place}: {reason}")
        elif source := block.options.get("from"):
            if block.text not in (ROOT / source).read_text(encoding="utf-8"):
                self.fault(block, f"this is no part of {source}")
        elif name := block.options.get("file") or block.options.get("add"):
            self.save(block, name)
        elif block.language == "pwl":
            self.save(block, "shown.pwl")
            self.run(block, Example("tiezip verify shown.pwl", output="…"))
        elif block.language == "console" and block.text.startswith("$ "):
            for example in examples_in(block):
                self.run(block, example)
        elif block.language != "text" or re.search(r"^\$ ", block.text, re.MULTILINE):
            self.fault(block, 'make this block `console`, `pwl` or `text`, or give it file= or not-run="why"')

    def save(self, block: Block, name: str) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a" if "add" in block.options else "w", encoding="utf-8") as file:
            file.write(block.text)
        if block.language == "pwl":
            self.run(block, Example(f"tiezip eval '{name}' true", output="true"))

    def run(self, block: Block, example: Example) -> None:
        self.report.commands += 1
        done = subprocess.run(["bash", "-o", "pipefail", "-c", example.command], cwd=self.folder,
                              input=example.given, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              encoding="utf-8", timeout=SECONDS_FOR_A_COMMAND, check=False)
        if done.returncode != example.exit_code or not shows(example.output, done.stdout):
            self.fault(block, f"$ {example.command}\n-- the page shows\n{example.output}[exit {example.exit_code}]\n"
                              f"-- but it gives\n{done.stdout}[exit {done.returncode}]")

    def fault(self, block: Block, message: str) -> None:
        self.report.faults.append(f"{block.place}: {message}")


def follow(page: Page) -> Report:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "library", Path(folder, "library"))
        reader = Reader(Path(folder))
        for block in page.blocks:
            reader.follow(block)
        return reader.report
