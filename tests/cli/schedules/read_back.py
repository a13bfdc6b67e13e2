"""Reads an exported schedule as other tools would, sharing no code with tiezip.

read_back.py goal|perfetto|svg FILE   prints its messages as `round,from,to`
read_back.py schema SCHEMA FILE...    holds each file to the schema
"""

import json
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

Message = tuple[int, int, int]


def read_goal(text: str) -> list[Message]:
    heading, *blocks = text.split("\n\n")
    assert heading == f"num_ranks {len(blocks)}"
    ends: dict[str, list[tuple[Message, int]]] = {"send": [], "recv": []}
    for rank, block in enumerate(blocks):
        opening, *lines, closing = block.strip().split("\n")
        assert (opening, closing) == (f"rank {rank} {{", "}")
        rounds: dict[str, int] = {}
        awaited: dict[str, set[str]] = {}
        for line in lines:
            if found := re.fullmatch(r"(\w+): (send|recv) (\d+)b (to|from) (\d+) tag (\d+)", line):
                label, verb, size, way, partner, tag = found.groups()
                assert (verb == "send") == (way == "to") and label not in rounds
                pair = (rank, int(partner)) if verb == "send" else (int(partner), rank)
                ends[verb].append(((int(tag), *pair), int(size)))
                rounds[label], awaited[label] = int(tag), set()
            elif found := re.fullmatch(r"(\w+) requires (\w+)", line):
                awaited[found[1]] |= {found[2]} | awaited[found[2]]
            else:
                assert re.fullmatch(r"\w+: calc \d+", line), line
        for label, tag in rounds.items():
            assert awaited[label] == {other for other in rounds if rounds[other] < tag}
    assert sorted(ends["send"]) == sorted(ends["recv"])
    return [message for message, _ in ends["send"]]


def read_perfetto(text: str) -> list[Message]:
    events = json.loads(text)["traceEvents"]
    nodes = {e["tid"]: int(e["args"]["name"].split()[1]) for e in events if e["name"] == "thread_name"}
    slices = [e for e in events if e["ph"] == "X"]
    flows: dict[str, dict[int, dict[str, int]]] = {"s": {}, "f": {}}
    for end in (e for e in events if e["ph"] in flows):
        (around,) = (s for s in slices if s["tid"] == end["tid"] and 0 <= end["ts"] - s["ts"] < s["dur"])
        assert around["name"] == ("send" if end["ph"] == "s" else "receive")
        flows[end["ph"]][end["id"]] = end
    assert all(flows["s"][key]["ts"] < end["ts"] for key, end in flows["f"].items())
    return [(s["ts"] // 1000, nodes[s["tid"]], nodes[flows["f"][key]["tid"]]) for key, s in flows["s"].items()]


def read_svg(text: str) -> list[Message]:
    root = ElementTree.fromstring(text)
    nodes = {float(t.attrib["y"]): int(t.text or "", 2) for t in root.iterfind("*[@id='nodes']/{*}text")}
    rounds = {float(t.attrib["x"]): int(t.text or "") for t in root.iterfind("*[@id='rounds']/{*}text")}
    lines = ([float(e.attrib[key]) for key in ("x1", "y1", "x2", "y2")] for e in root.iterfind(".//{*}line"))
    return [(rounds[(x1 + x2) / 2], nodes[y1], nodes[y2]) for x1, y1, x2, y2 in lines]


def main(form: str, *paths: str) -> None:
    texts = [Path(path).read_text(encoding="utf-8") for path in paths]
    if form == "schema":
        from jsonschema import Draft202012Validator

        schema, *schedules = map(json.loads, texts)
        Draft202012Validator.check_schema(schema)
        for schedule in schedules:
            Draft202012Validator(schema).validate(schedule)
        return
    for message in {"goal": read_goal, "perfetto": read_perfetto, "svg": read_svg}[form](texts[0]):
        print(*message, sep=",")


main(*sys.argv[1:])
