"""The dataset `solved` in format 3, with the bounds of `tiny`, and certificates of version 2."""

import pytest

from kb.store.datasets import Store
from tests.compatibility.archives import assert_rows_as_recorded, unpacked


@pytest.fixture
def new(tmp_path):
    return unpacked(3, tmp_path)


def test_format_3_opens_whole(new):
    assert assert_rows_as_recorded(new) == 2


def test_a_fresh_build_still_writes_its_rows(new, tiny):
    """If a change to the prover fails this, the dataset needs a new format."""
    kept, fresh = (Store(folder).open("solved").coverage for folder in (new, tiny))
    assert [table.fingerprint for table in kept] == [table.fingerprint for table in fresh]


def test_a_tree_that_rests_on_other_certificates_still_checks(new, cgtkb):
    assert cgtkb("check", new / "certificates" / "sylver-10-26.json").returncode == 0
