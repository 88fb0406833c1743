from kb.groups.catalogue import small_groups
from kb.groups.kernels import pipeline
from loaders.groups import rows


def test_merging_classes_by_rank_changes_nothing(monkeypatch):
    def nilpotent():
        for order in 16, 36, 54, 64, 72, 81, 90, 225:
            for _, found in rows.pipelines(order, small_groups.lines(order)[-12:]):
                if found.invariants.is_nilpotent:
                    yield found.start(), found.after([order - 1])

    one_by_one = list(nilpotent())
    monkeypatch.setattr(pipeline, "MERGE_ABOVE", 0)
    assert list(nilpotent()) == one_by_one
