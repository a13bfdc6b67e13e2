"""What the sweep times: a command, whose input grows in one way."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAPER = str(ROOT / "library" / "paper.pwl")
SCANS = str(ROOT / "library" / "scans.pwl")

Command = list[str]
Sizes = tuple[int, int, int]


@dataclass(frozen=True)
class Job:
    """One run of tiezip, in an empty folder and with an empty cache."""

    arguments: Command
    files: dict[str, str] = field(default_factory=dict)
    first: list[Command] = field(default_factory=list)  # not timed; they fill the cache or write an input
    exit_code: int = 0
    launcher: Command = field(default_factory=list)
    stdin: str = ""


def linear(size: int) -> float:
    return size


def square(size: int) -> float:
    return size**2


def elements(level: int) -> float:
    return 2.0**level


def butterflies(level: int) -> float:
    return level * 2.0**level


@dataclass(frozen=True)
class Case:
    command: str
    grows: str
    sizes: Sizes  # small, usual, large
    job: Callable[[int], Job]
    work: Callable[[int], float] = linear  # what the job needs, up to a factor


def each(template: str, count: int, separator: str = "\n") -> str:
    """The template for each i from 1 to count, in which h is i - 1."""
    return separator.join(template.format(i=i, h=i - 1) for i in range(1, count + 1))


def lines(*parts: str) -> str:
    return "\n".join(parts) + "\n"


def scattered(count: int) -> Iterable[str]:
    return (str(i * 7919 % 1009) for i in range(count))
