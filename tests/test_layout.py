"""What import-linter's contracts cannot say."""

from collections import Counter

from tests.support.shared import ROOT

SOURCE = [path.relative_to(ROOT) for top in ("app", "engine") for path in (ROOT / top).rglob("*.py")]


def test_no_folder_is_a_heap():
    assert [folder for folder, count in Counter(path.parent for path in SOURCE).items() if count > 24] == []


def test_the_tests_mirror_the_source():
    tests = [path for top in ("app", "engine") for path in (ROOT / "tests" / top).rglob("test_*.py")]
    assert {path.parent.relative_to(ROOT / "tests") for path in tests} <= {path.parent for path in SOURCE}
