"""What a batch did, in words."""

from collections import Counter
from collections.abc import Sequence

from engine.export.batch import Outcome


def summarise(
    outcomes: Sequence[Outcome],
    *,
    rejected: int = 0,
    passed_over: int = 0,
    verb: str = "Exported",
    noun: str = "photo",
) -> str:
    """Such as `Exported 3 of 4 photos; 1 failed; left out 2 rejected photos.`"""
    counts = Counter(outcome.status for outcome in outcomes)
    pairs = {o.source: o.substituted for o in outcomes if o.source.twin and o.status == "exported"}
    substituted = sum(pairs.values())
    parts = (
        (counts["skipped"], "skipped {} already exported"),
        (counts["failed"], "{} failed"),
        (counts["cancelled"], "{} cancelled"),
        (len(pairs) - substituted, "left out the other half of {} RAW+JPEG pair{s}"),
        (substituted, "used the other half of {} RAW+JPEG pair{s} instead"),
        (rejected, "left out {} rejected photo{s}"),
        (passed_over, "passed over {} earlier export{s}"),
    )
    said = [f"{verb} {counts['exported']} of {len(outcomes)} {noun}{'s' * (len(outcomes) != 1)}"]
    said += [words.format(count, s="s" * (count != 1)) for count, words in parts if count]
    return "; ".join(said) + "."
