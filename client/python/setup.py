"""Generates akin.v1 from the project's .proto files. pyproject.toml says the rest."""

import shutil
import subprocess
from pathlib import Path

from setuptools import setup

HERE = Path(__file__).resolve().parent
PROTO = HERE.parent.parent / "proto"

# A source distribution has the generated modules instead.
if sources := sorted(PROTO.glob("akin/v1/*.proto")):
    if not shutil.which("protoc"):
        raise SystemExit("akin: building needs protoc. On Debian, install protobuf-compiler.")
    subprocess.run(
        ["protoc", f"-I{PROTO}", f"--python_out={HERE}", f"--pyi_out={HERE}", *sources], check=True
    )

setup()
