"""`fraylog plan`. Ada (red) is to act, and Bram (blue) waits."""


def test_a_plan_is_left_by_number_seen_and_taken_back(fraylog, links):
    assert "1. Close with Ada" in fraylog("plan", links["blue"])
    assert "Left for Bram: Close with Ada" in fraylog("plan", links["blue"], 1)
    assert "Bram's plan: Close with Ada" in fraylog("plan", links["blue"])
    assert fraylog.json("plan", links["red"])["plans"] == []
    assert fraylog.json("plan", links["blue"], "--clear")["plans"] == []


def test_a_part_whose_decision_is_open_is_told_at_once(fraylog, links):
    said = fraylog("plan", links["red"], "--action", "tackle bram", "--action", "defend")
    assert "Left for Ada: Tackle Bram" in said
    assert "Ada follows a plan." in said


def test_words_and_commands_name_the_parts(fraylog, links):
    (plan,) = fraylog.json("plan", links["blue"], "stay", "put")["plans"]
    assert plan["action"][0]["kind"] == "defend"
    parts = ["--move", "close with ada", "--action", "tackle target=ada", "--action", 1]
    (plan,) = fraylog.json("plan", links["blue"], *parts)["plans"]
    assert [each["kind"] for each in plan["action"]] == ["tackle", "attack"]


def test_what_is_unclear_leaves_no_plan(fraylog, links):
    for problem, arguments in {
        "could be several plans": ["defend"],
        "is no plan on offer": [99],
        "is no action on offer": ["--action", "dance"],
        "not yours": [1, "--for", "ada"],
        "just one of": [1, "--clear"],
    }.items():
        assert problem in fraylog.complaint("plan", links["blue"], *arguments)
    assert "no figure" in fraylog.complaint("plan", links["spectator"], 1)
    assert fraylog.json("plan", links["blue"])["plans"] == []
