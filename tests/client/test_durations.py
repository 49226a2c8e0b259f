import pytest

from fraylog_client.terminal.durations import duration_words, seconds_in


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [
        *[("0", 0), ("90", 90), ("10m", 600), ("12H", 43_200), (" 3 days ", 259_200)],
        *[("1d12h", 129_600), ("1 hour 30 min", 5_400)],
        *[
            (each, None)
            for each in ("", "d", "-5", "1.5h", "1h30", "3 4", "2 weeks", "²", "9" * 99)
        ],
    ],
)
def test_what_is_typed(typed, seconds):
    assert seconds_in(typed) == seconds


def test_what_is_shown():
    assert duration_words(90) == "1 minute 30 seconds"
    assert duration_words(2 * 86_400 + 3 * 3_600 + 59, units=2) == "2 days 3 hours"
    assert duration_words(86_400 + 60, units=2) == "1 day"
    assert seconds_in(duration_words(0)) == 0
