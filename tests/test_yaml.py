import pytest

from plangate.diagnostic import Unreadable
from plangate.syntax import yaml_text


@pytest.mark.parametrize("text", ["a: b\n", "---\na: b\n---\n", "---\n---\r\na: b\r\n...\r\n"])
def test_stray_document_marks_change_nothing(text):
    assert yaml_text.parse(text)[0] == {"a": "b"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: b\n---\nc: d\n", "several YAML documents"),
        ("```yaml\na: b\n```\n", "code fence"),
        ("a:\n\t- b\n", "tab"),
        ("a: b\nc:\xa0d\ne: f\n", "non-breaking space"),
        ("a: &a {b: c}\nd:\n  <<: *a\n", "merge key"),
    ],
)
def test_the_cause_is_named(text, cause):
    with pytest.raises(Unreadable, match=cause):
        yaml_text.parse(text)
