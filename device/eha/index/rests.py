"""Advice that is marked unhelpful is offered less: its label rests for longer after each time."""

from collections import Counter
from collections.abc import Mapping

from msgspec.structs import replace

from eha.index.database import reading
from eha.profile import Label, Profile

MARKS = 10  # only a label's latest count, so that a family can change its mind
FIRST_REST_S = 120.0  # for one more unhelpful mark than helpful ones; each further one doubles it
LONGEST_REST_S = 3600.0  # it never falls silent: turning a class off is the carer's choice


def rests() -> dict[Label, float]:
    """The least time between two pieces of advice, for each label whose advice has mostly not helped."""
    seen: Counter[Label] = Counter()
    against: Counter[Label] = Counter()
    with reading() as db:
        for kind, name, helped in db.execute(
            "SELECT inferred_kind, inferred_label, helpful FROM events WHERE helpful IS NOT NULL ORDER BY id DESC"
        ):
            seen[kind, name] += 1
            if seen[kind, name] <= MARKS:
                against[kind, name] += -1 if helped else 1
    return {label: min(FIRST_REST_S * 2 ** (lead - 1), LONGEST_REST_S) for label, lead in against.items() if lead > 0}


def with_rests(profile: Profile, rests_s: Mapping[Label, float]) -> Profile:
    """The profile, with no rule resting for less than `rests_s` asks."""
    for (kind, name), rest_s in rests_s.items():
        rule = profile.rules.get((kind, name))
        if rule and rule.rest_s < rest_s:
            section = f"{kind}s"
            profile = replace(profile, **{section: getattr(profile, section) | {name: replace(rule, rest_s=rest_s)}})
    return profile
