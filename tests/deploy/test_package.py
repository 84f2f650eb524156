"""The Debian package, unpacked, and the Python package, used from outside the checkout."""

import re
import secrets
import shutil
import subprocess
import sys
import textwrap
import urllib.parse
import urllib.request

import pytest
from programs import AKIN, BUILD, ROOT, run

import akin


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    config = BUILD / "CPackConfig.cmake"
    run("cpack", "--config", config, "-B", folder, "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=none")
    (package,) = folder.glob("akin_*.deb")
    run("dpkg-deb", "--raw-extract", package, folder / "tree")
    return folder / "tree"


def test_contents(tree):
    assert run(tree / "usr/bin/akin", "--version") == run(AKIN, "--version")
    for folder in ("proto/akin/v1", "synonyms"):
        packed = {file.name for file in (tree / "usr/share/akin" / folder).iterdir()}
        assert packed == {file.name for file in (ROOT / folder).iterdir()}
    for library in ("libgrpc++", "libphonenumber"):
        assert library in (tree / "DEBIAN/control").read_text()
    kept = (tree / "DEBIAN/conffiles").read_text().split()
    assert kept == [f"/{file.relative_to(tree)}" for file in (tree / "etc/akin").iterdir()]
    assert not (tree / "usr/include").exists()


def main_job(tree, folder):
    """What the packaged program finds for the packaged examples."""
    examples = tree / "usr/share/doc/akin/examples"
    tables = [examples / "orders.csv", "--reference", examples / "addresses.csv"]
    job = ["lookup", *tables, "--on", "address", "--select", "ref_id,_Verdict"]
    return run(tree / "usr/bin/akin", *job, cwd=folder, env={})


def test_the_program_runs_the_main_job(tree, tmp_path):
    assert ",match\n" in main_job(tree, tmp_path)


def test_the_program_serves_the_console(tree, tmp_path):
    command = [tree / "usr/bin/akin", "console", "--port", "0", "--data-dir", "data"]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=tmp_path) as console:
        try:
            address = console.stdout.readline().strip()
            files = re.findall(r'(?:src|href)="([^"]+)"', direct.open(address).read().decode())
            assert any(file.endswith(".js") for file in files)
            for file in files:
                with direct.open(urllib.parse.urljoin(address, file)) as reply:
                    assert reply.read() and reply.headers.get_content_type() != "text/html"
        finally:
            console.kill()


def from_wheel(_folder):
    (wheel,) = (BUILD / "python/wheel").glob("*.whl")
    return wheel


def from_git(folder):
    """A repository of the working tree's files, so that uncommitted changes are tested too."""
    generated = shutil.ignore_patterns("*_pb2.*", "build", "*.egg-info")
    for part in ("client/python", "proto"):
        shutil.copytree(ROOT / part, folder / part, ignore=generated)
    git = ["git", "-C", folder, "-c", "user.name=akin", "-c", "user.email=akin@example.org"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]):
        run(*git, *step)
    return f"git+{folder.as_uri()}#subdirectory=client/python"


@pytest.mark.parametrize("source", [from_wheel, from_git])
def test_python_runs_the_main_job(tree, tmp_path, source):
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
    site = tmp_path / "site"
    run(sys.executable, "-m", "pip", "install", *offline, "-t", site, source(tmp_path / "source"))
    script = textwrap.dedent("""
        import akin, csv, sys
        orders, addresses = (list(csv.DictReader(open(path))) for path in sys.argv[1:])
        print("ref_id,_Verdict")
        for row in akin.lookup(orders, reference=addresses, on="address"):
            print(f"{row['ref_id'] or ''},{row['_Verdict']}")
    """)
    tables = [tree / f"usr/share/doc/akin/examples/{name}.csv" for name in ("orders", "addresses")]
    alone = {"PYTHONPATH": str(site), "PATH": str(tree / "usr/bin")}
    printed = run(sys.executable, "-c", script, *tables, cwd=tmp_path, env=alone)
    assert printed == main_job(tree, tmp_path)


def test_the_unit_is_sound_and_hardened(tree, tmp_path):
    unit = tmp_path / "akin.service"
    text = (tree / "lib/systemd/system/akin.service").read_text()
    unit.write_text(text.replace("/usr/bin/akin", f"{tree}/usr/bin/akin"))
    # It only warns of a key that it does not know.
    verified = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, check=True)
    assert b"akin.service" not in verified.stderr
    run("systemd-analyze", "security", "--offline=true", "--threshold=20", unit)


def test_the_service_needs_a_token(tree, tmp_path, serve):
    config = shutil.copy(tree / "etc/akin/akin.yaml", tmp_path)
    for right in ("matching", "admin"):
        (tmp_path / f"{right}.token").write_text(secrets.token_hex())
    address = serve("--config", config).address
    assert akin.Client(address, token_file=tmp_path / "admin.token").admin.indexes() == []
    with pytest.raises(akin.Error, match="token"):
        akin.Client(address).admin.indexes()


@pytest.mark.parametrize(
    "line, offered",
    [
        ("gr", "group"),
        ("index reb", "rebuild"),
        ("lookup orders.csv --max", "--max-matches"),
        ("index create firms --mai", "--maintain"),
        ("group --canonical f", "frequent"),
        ("lookup --reference ind", ""),
        ("group index --output", "--output --output-encoding --output-separator"),
    ],
)
def test_completion(tree, line, offered):
    script = """
        source "$0"
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _akin "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[@]}"
    """
    completion = tree / "usr/share/bash-completion/completions/akin"
    assert run("bash", "-c", script, completion, AKIN, *line.split()).strip() == offered
