"""The Python SDK as a package of its own. tests/conformance plays a fight with only that."""

import shutil
import sys
import tarfile
import tomllib
import zipfile

import pytest

from tests.support.installing import ROOT, SDK, build_wheel, pip, pip_install, run


def files_of(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def code_of(wheel):
    return {name: text for name, text in files_of(wheel).items() if ".dist-info/" not in name}


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    return {"fraylog": build_wheel(ROOT, folder), "fraylog-client": build_wheel(SDK, folder)}


def test_it_holds_exactly_the_servers_copy_of_the_sdk(wheels):
    whole, code = map(code_of, wheels.values())
    packages = ("fraylog/", "fraylog_client/")
    assert code == {name: content for name, content in whole.items() if name.startswith(packages)}
    assert {"fraylog/py.typed", "fraylog_client/py.typed", "fraylog/v1/view_pb2.pyi"} <= set(code)


def test_each_wheel_names_the_licence_and_holds_it(wheels):
    for wheel in wheels.values():
        about = {name.partition(".dist-info/")[2]: text for name, text in files_of(wheel).items()}
        assert b"License-Expression: MIT" in about["METADATA"]
        assert about["licenses/LICENSE"] == (ROOT / "LICENSE").read_bytes()


def test_its_sdist_builds_the_same_wheel_away_from_the_clone(wheels, tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", tmp_path, cwd=SDK)
    (sdist,) = tmp_path.glob("*.tar.gz")
    with tarfile.open(sdist) as archive:
        assert all(each.isfile() for each in archive)
    shutil.unpack_archive(sdist, tmp_path / "unpacked")
    (project,) = (tmp_path / "unpacked").iterdir()
    assert code_of(build_wheel(project, tmp_path)) == code_of(wheels["fraylog-client"])


def test_it_has_the_servers_version_and_floors():
    whole, sdk = (tomllib.loads((each / "pyproject.toml").read_text()) for each in (ROOT, SDK))
    whole, sdk = whole["project"], sdk["project"]
    optional = [each for extra in sdk["optional-dependencies"].values() for each in extra]
    assert {*sdk["dependencies"], *optional} < set(whole["dependencies"])
    assert (sdk["version"], sdk["requires-python"]) == (whole["version"], whole["requires-python"])


@pytest.mark.parametrize("order", [("fraylog", "fraylog-client"), ("fraylog-client", "fraylog")])
def test_both_install_in_either_order_and_one_is_mended_as_the_readme_says(wheels, order, tmp_path):
    def lacks(name):
        """The files of a package that are missing or changed."""
        (site,) = tmp_path.glob("venv/[Ll]ib/**/site-packages")
        code = code_of(wheels[name]).items()
        return [f for f, text in code if not (site / f).exists() or (site / f).read_bytes() != text]

    kept, removed = order
    for name in order:
        pip_install(tmp_path, "--no-deps", wheels[name])
    assert lacks(kept) == lacks(removed) == []
    pip(tmp_path, "uninstall", "--yes", removed)
    assert "fraylog_client/table.py" in lacks(kept)
    pip_install(tmp_path, "--force-reinstall", "--no-deps", wheels[kept])
    assert lacks(kept) == []
