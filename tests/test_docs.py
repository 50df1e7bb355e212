"""Runs the examples in the README and the docs.

A block marked `file=NAME` is saved, any other Python block is run, a picture must be that puzzle's start, and each
`$ fewest` line of a console block must print what stands below it.
With FEWEST_REWRITE_DOCS=1, what it prints is written into the page instead.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from fewest import check, limits, load
from fewest.options import RESERVED

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"^```(\w+)(?: (?:file|of)=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if "```" in page.read_text("utf-8")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_do_what_the_page_says(page, fewest, tmp_path):
    def rerun(block):
        language, file, body = block.groups()
        if language == "picture":
            return f"```picture of={file}\n{check(load(file), []).states[0]}\n```"
        if file:
            (tmp_path / file).write_text(body, encoding="utf-8")
        elif language == "python":
            subprocess.run([sys.executable, "-c", body], cwd=tmp_path, check=True)
        elif language == "console":
            commands = re.findall(r"^\$ fewest (.*)", body, re.MULTILINE)
            runs = [(command, fewest(*shlex.split(command))) for command in commands]
            return "```console\n" + "".join(f"$ fewest {line}\n{run.stdout}{run.stderr}" for line, run in runs) + "```"
        return block[0]

    text = page.read_text("utf-8")
    actual = BLOCK.sub(rerun, text)
    if os.environ.get("FEWEST_REWRITE_DOCS"):
        page.write_text(text := actual, "utf-8")
    assert actual == text


def test_the_reference_states_the_limits_and_reserved_names_in_force():
    text = (ROOT / "docs/language.md").read_text("utf-8")
    for limit in limits.DOMAIN_SIZE, limits.VARIABLES, limits.MOVES, limits.EXPRESSION_DEPTH:
        assert f"| {limit:,}" in text
    assert all(f"`{name}`" in text for name in RESERVED)
