"""The pages of the manual, taken apart into code blocks, links, anchors and spans of code."""
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Block:
    place: str
    language: str  # empty for an indented block, or a fence without one
    options: dict[str, str]
    text: str


@dataclass
class Page:
    name: str  # from the root
    text: str
    blocks: list[Block] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    anchors: set[str] = field(default_factory=set)
    spans: list[str] = field(default_factory=list)


def block_of(name: str, token: Token) -> Block:
    language, *words = shlex.split(token.info) or [""]
    options = {key: value for key, _, value in (word.partition("=") for word in words)}
    assert token.map
    return Block(f"{name}:{token.map[0] + 1}", language, options, token.content)


def anchor_of(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def parse(name: str, text: str) -> Page:
    page = Page(name, text)
    tokens = MarkdownIt("commonmark").enable("table").parse(text)
    for index, token in enumerate(tokens):
        if token.type in ("fence", "code_block"):
            page.blocks.append(block_of(name, token))
        if token.type == "heading_open":
            page.anchors.add(anchor_of("".join(part.content for part in tokens[index + 1].children or [])))
        for part in token.children or []:
            if part.type in ("link_open", "image"):
                page.links.append(str(part.attrGet("href") or part.attrGet("src")))
            if part.type == "code_inline":
                page.spans.append(part.content)
    return page


def read_manual() -> list[Page]:
    paths = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
    return [parse(str(path.relative_to(ROOT)), path.read_text(encoding="utf-8")) for path in paths]
