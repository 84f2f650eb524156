"""The Debian package, unpacked, and the configuration files that are shipped."""

import secrets
import shutil
import subprocess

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
