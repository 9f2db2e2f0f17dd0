import pytest

from derivations.readers.prose.phrases import phrases


@pytest.mark.parametrize(
    ("listed", "text", "found"),
    [
        ("so | so long as", "So long as it", "So long as"),
        ("set", "a subset, set-valued", None),
        ("assum*/suppose [that] $", "we assumed that:", "assumed that:"),
        ("^ here", "and here", None),
        ("unless … otherwise", "unless we say otherwise", "unless we say otherwise"),
        ("peaks …… at", "it peaks, and ends at", None),
    ],
)
def test_phrases(listed, text, found):
    match = phrases(listed).search(text)
    assert (match and match[0].strip()) == found
