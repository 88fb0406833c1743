"""A user's tabulated ruleset, its bundle and the quotients, as 0.2.0 wrote them."""

from tests.compatibility.archives import assert_rows_as_recorded, unpacked


def test_the_rows_open_without_their_rules_and_the_bundle_reproduces_with_them(cgtkb, tmp_path):
    old = unpacked("rulesets-1", tmp_path / "old")
    assert assert_rows_as_recorded(old) >= 4
    arguments = old / "taking.zip", "--rules", old / "taking.py", "--dir", tmp_path / "referee"
    assert cgtkb("reproduce", *arguments, python=()).returncode == 0
