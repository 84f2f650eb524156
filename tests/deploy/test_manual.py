"""The manual's commands run as they are written, and its links lead somewhere."""

import os
import re
import shutil
import signal
import socket
import subprocess

import pytest
from programs import AKIN, ROOT

PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")])


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL
    )


def run_script(script, folder):
    """With free ports in place of the usual ones. No server outlives it."""
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        for usual, free in (("7411", a), ("7414", b)):
            script = script.replace(f":{usual}", f":{free.getsockname()[1]}")
    environment = {**os.environ, "PATH": f"{AKIN.parent}:{os.environ['PATH']}"}
    with open(folder / "printed", "w+") as printed:
        shell = subprocess.Popen(
            ["bash", "-euo", "pipefail", "-c", f"{script}\nkill $(jobs -p) 2>/dev/null || true"],
            cwd=folder,
            env=environment,
            stdout=printed,
            stderr=printed,
            start_new_session=True,
        )
        try:
            shell.wait(timeout=200)
        finally:
            if shell.returncode != 0:
                subprocess.run(["kill", f"-{signal.SIGKILL}", "--", f"-{shell.pid}"], check=False)
        printed.seek(0)
        text = printed.read()
    assert shell.returncode == 0, text
    return text


@pytest.mark.parametrize(
    ("page", "expected"),
    [("docs/guide.md", "8 Heron Walk Ely"), ("docs/ko.md", "경상북도 경주시 첨성로 19")],
)
def test_a_guide_runs(page, expected, tmp_path):
    folder = shutil.copytree(ROOT / "examples", tmp_path / "examples")
    assert expected in run_script("".join(blocks(page, "sh")), folder)


def test_the_readme_shows_what_is_printed(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "build").symlink_to(AKIN.parent)
    for block in blocks("README.md", "console"):
        command = re.compile(r"^\$ ((?:.*\\\n)*.*\n)", re.MULTILINE)
        printed = run_script("".join(command.findall(block)), tmp_path)
        at = 0
        for word in command.sub("", block).replace("…", " ").split():
            assert word in printed[at:], printed
            at = printed.index(word, at)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-").lower() for h in headings]
