import json
from itertools import islice

import pytest

from fraylog_server.engine.log.dice import Faces
from tests.conformance import logs, make_vectors


def load(name):
    return json.loads((make_vectors.FOLDER / f"{name}.json").read_text())


VECTORS = [vector for name in ("dice", "invites", "records") for vector in load(name)]


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["name"])
def test_vector(sdk, vector):
    assert sdk.ask(**vector["request"]) == vector["answer"]


@pytest.mark.parametrize("name", ["secrets", "chapters"])
def test_a_file_of_vectors(sdk, name):
    vectors = load(name)
    answers = {each["name"]: sdk.ask(**each["request"]) for each in vectors}
    assert answers == {each["name"]: each["answer"] for each in vectors}


def test_the_committed_vectors_are_current():
    for path, text in make_vectors.files().items():
        assert path.read_text() == text, "run: python -m tests.conformance.make_vectors"


def test_the_server_rolls_the_dice_of_the_vectors():
    for vector in load("dice"):
        faces = Faces(bytes.fromhex(vector["request"]["link"]))
        assert [faces.next(sides) for sides in vector["request"]["sides"]] == vector["answer"]["ok"]


def test_one_vector_does_reject_a_word():
    (request,) = [each["request"] for each in load("dice") if "rejected" in each["name"]]
    words = islice(logs.words(bytes.fromhex(request["link"])), 4)
    assert max(words) >= request["sides"][0] > 2**31
