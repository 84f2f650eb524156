"""The examples in each language, built as other projects would build them."""

import re
import shutil
import sys

import pytest
from programs import AKIN, BUILD, ROOT, Server, command, run

EXAMPLES = ROOT / "examples"
TYPED = "서울 강남 테헤란로152"


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    """Runs an example, which must print what the command finds."""
    with Server(data_dir=tmp_path_factory.mktemp("data")) as server:
        where = ["--server", server.address]
        table = ["--reference", EXAMPLES / "addresses.csv", "--key", "id", "--on", "address"]
        run(AKIN, "index", "create", "addresses", *table, *where)
        (row,) = command("lookup", "--value", TYPED, "--index", "addresses", *where)

        def check(*program, **options):
            printed = run(*program, server.address, TYPED, **options)
            assert printed == f"{row['ref_address']} ({float(row['_Confidence']):g})\n"

        yield check


def configure(source, build, *definitions):
    """With this build's compiler and flags, since a sanitizer must be on both sides."""
    cache = (BUILD / "CMakeCache.txt").read_text()
    same = re.findall(r"^CMAKE_CXX_(?:COMPILER|FLAGS):.*", cache, re.MULTILINE)
    run("cmake", "-GNinja", "-S", source, "-B", build, *(f"-D{d}" for d in [*same, *definitions]))


def test_python(check):
    check(sys.executable, EXAMPLES / "python/lookup.py")


def test_node(check, tmp_path):
    (tmp_path / "proto").symlink_to(ROOT / "proto")
    folder = shutil.copytree(EXAMPLES / "node", tmp_path / "examples/node")
    run("npm", "ci", "--prefer-offline", "--ignore-scripts", "--no-audit", cwd=folder)
    check("node", "lookup.mjs", cwd=folder)


def test_cpp_finds_the_installed_client(check, tmp_path):
    run("cmake", "--install", BUILD, "--component", "client", "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved")
    configure(EXAMPLES / "cpp", tmp_path / "build", f"CMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path / "build")
    check(tmp_path / "build/lookup")


def test_cpp_fetches_the_client_without_the_engine(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        project(consumer LANGUAGES CXX)
        include(FetchContent)
        FetchContent_Declare(akin SOURCE_DIR "{ROOT}" OVERRIDE_FIND_PACKAGE)
        FetchContent_MakeAvailable(akin)
        add_subdirectory("{EXAMPLES}/cpp" example)
    """)
    absent = ["CLI11", "Eigen3", "GTest", "SQLite3", "yaml-cpp"]
    configure(tmp_path, tmp_path / "build", *(f"CMAKE_DISABLE_FIND_PACKAGE_{p}=ON" for p in absent))
    # The library would take a minute, and this build has compiled it already.
    run("cmake", "--build", tmp_path / "build", "-t", "example/CMakeFiles/lookup.dir/lookup.cc.o")
