"""What a dataset's labels mean: their kind, the user's renamings, new states and emotions, and typos."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from eha.errors import InputError
from eha.learn.clips import NONE, OTHER, LabelKind
from eha.learn.datasets.listing import Entry, Listing, plain_label
from eha.records import DISPLAYS, NEUTRAL

_TYPO_LIKENESS = 0.75  # one slip in a word of four letters
EVERY = "all"  # as a new emotion: every label that is not yet known
_NAME = re.compile(r"[a-z][a-z0-9_]{0,31}")  # it becomes a file's name and a profile's key
_NAME_RULE = "use up to 32 of a-z, 0-9 and _, starting with a letter"


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A question to put in a message, or nothing if no choice is near."""
    near = get_close_matches(word, sorted(choices), 1, _TYPO_LIKENESS)
    return f" (did you mean {near[0]}?)" if near else ""


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """The labels that there are models for, and what the user said about the rest."""

    states: frozenset[str]
    new_states: frozenset[str]
    renamed: Mapping[str, str]
    kind: LabelKind | None
    emotions: frozenset[str]
    new_emotions: frozenset[str]

    @classmethod
    def of(
        cls,
        states: Collection[str],
        kind: LabelKind | None = None,
        maps: Sequence[str] = (),
        new_states: Sequence[str] = (),
        emotions: Collection[str] = (),
        new_emotions: Sequence[str] = (),
    ) -> Vocabulary:
        """From what has models, and the arguments of --labels, --map, --new-state and --new-emotion."""
        asked, felt = _new_names("state", new_states, kind), _new_names("emotion", new_emotions, kind)
        targets = {*DISPLAYS, *states, *asked, *emotions, *felt, NONE, OTHER}
        renamed: dict[str, str] = {}
        for pair in (pair for text in maps for pair in text.split(",")):
            theirs, _, ours = map(plain_label, pair.partition("="))
            if not (theirs and ours):
                raise InputError(f"--map {pair[:40]!r}: write THEIRS=OURS, such as baffled=unsure")
            if ours not in targets:
                hint = did_you_mean(ours, targets)
                fix = "to add it, use --new-state or --new-emotion"
                raise InputError(f"--map {pair[:80]}: there is no {ours[:40]!r}{hint}; {fix}")
            if renamed.setdefault(theirs, ours) != ours:
                raise InputError(f"--map gives {theirs[:40]} two meanings, {renamed[theirs]} and {ours}; keep one")
        return cls(
            asked.union(states),
            asked.difference(states),
            renamed,
            kind,
            felt.union(emotions),
            felt.difference(emotions),
        )

    def knows(self, label: str) -> bool:
        """Whether a label has a model of any kind, or was asked for by name."""
        return label in DISPLAYS or label in self.states or label in self.emotions or label in (NONE, OTHER)

    def unused(self, listings: Sequence[Listing]) -> list[str]:
        """A problem for each option that matches no label, and so is likely a typo."""
        theirs = {entry.label for listing in listings for entry in listing.entries}
        ours = {self.renamed.get(label, label) for label in theirs}
        return [
            f"{option} {name[:40]}: no clip has that label{did_you_mean(name, theirs)}; correct or remove the option"
            for option, names in (
                ("--map", set(self.renamed) - theirs),
                ("--new-state", self.new_states - ours),
                ("--new-emotion", self.new_emotions - ours - {EVERY}),
            )
            for name in sorted(names)
        ]

    def interpret(
        self, listing: Listing, problems: list[str], notices: list[str], *, training: bool
    ) -> tuple[LabelKind | None, list[Entry]]:
        """The listing's kind, and its entries with each label one of ours, `none` or `other`."""
        if not listing.labelled:
            return None, list(listing.entries)
        entries = [replace(entry, label=self.renamed.get(entry.label, entry.label)) for entry in listing.entries]
        rows: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            rows[entry.label].append(entry)
        kind = self._kind(listing, rows)
        known = {*self._names(kind), NONE, OTHER}
        ours = set(known)
        if kind == "emotions":
            entries = [replace(entry, label=NEUTRAL) if entry.label == NONE else entry for entry in entries]
        for label in [label for label in rows if label not in ours]:
            hint, name, more = did_you_mean(label, known), label[:40], len(rows[label]) - 1
            found = f"{rows[label][0].where}{f' and {more} more' if more else ''}: {name!r} is not one of the {kind}"
            can_add = kind != "displays" and label not in DISPLAYS
            if kind == "emotions" and can_add and (EVERY in self.new_emotions or not (training or hint)):
                if training and not _NAME.fullmatch(label):
                    problems.append(f"{found}, and cannot name one; {_NAME_RULE}")
                elif hint:
                    notices.append(f"{found}{hint}, so it is a new one; if it is a typo, use --map {name}=LABEL")
                ours.add(label)
            elif hint or (training and kind != "displays"):
                add = f", add it with --new-{kind[:-1]} {name}" if can_add else ""
                add += f" (or --new-emotion {EVERY})" if add and kind == "emotions" else ""
                fixes = f"rename it with --map {name}=LABEL{add}, or set it aside with --map {name}={OTHER}"
                problems.append(f"{found}{hint}; {fixes}")
            else:
                fate = "skipped" if training else f"scored as {OTHER}"
                notices.append(f"{found}, so it is {fate}; if it means one of them, use --map {name}=LABEL")
        return kind, [entry if entry.label in ours else replace(entry, label=OTHER) for entry in entries]

    def _names(self, kind: LabelKind) -> Collection[str]:
        return DISPLAYS if kind == "displays" else self.states if kind == "states" else self.emotions - {EVERY}

    def _kind(self, listing: Listing, rows: Mapping[str, Sequence[Entry]]) -> LabelKind:
        if EVERY in self.new_emotions and rows.keys().isdisjoint(DISPLAYS) and not all(map(self.knows, rows)):
            return "emotions"  # though a long list of them has `thinking` and `unsure` too
        kinds: list[LabelKind] = [self.kind] if self.kind else ["displays", "states", "emotions"]
        found: dict[LabelKind, list[str]] = {}
        for kind in kinds:  # a name may be of two kinds, as `interested` is, and any dataset may call a rest neutral
            names = [name for name in rows if name in self._names(kind)]
            if names and not any({*names} - {NEUTRAL} <= {*earlier} for earlier in found.values()):
                found = {other: theirs for other, theirs in found.items() if not {*theirs} < {*names}} | {kind: names}
        if len(found) > 1:
            mix = " and ".join(f"{kind} ({names[0]}, {rows[names[0]][0].where})" for kind, names in found.items())
            options = " or ".join(f"--labels {kind}" for kind in found)
            raise InputError(f"{listing.folder} has both {mix}; choose with {options}")
        if found:
            return next(iter(found))
        if self.kind == "emotions" or EVERY in self.new_emotions:
            return "emotions"
        if not (foreign := [label for label in rows if label not in (NONE, OTHER)]):
            return kinds[0]
        known = [name for kind in kinds for name in sorted(self._names(kind))]
        shown = ", ".join(f"{label[:40]!r}{did_you_mean(label, known)}" for label in foreign[:8])
        raise InputError(
            f"{rows[foreign[0]][0].where}: none of the dataset's labels, {shown}, is among the {' or '.join(kinds)} "
            f"({', '.join(known)}); rename them with --map THEIRS=OURS, add a state with --new-state NAME, "
            f"or take them as emotions with --new-emotion {EVERY}"
        )


def _new_names(what: str, texts: Sequence[str], kind: LabelKind | None) -> frozenset[str]:
    names = frozenset(map(plain_label, texts))
    for name in sorted(names):
        if not _NAME.fullmatch(name):
            raise InputError(f"--new-{what} {name[:40]!r}: {_NAME_RULE}")
        if name in (*DISPLAYS, NONE, OTHER):
            raise InputError(f"--new-{what} {name}: that name already means something else; choose another")
    if names and kind not in (None, f"{what}s"):
        raise InputError(f"--new-{what} adds to the {what}s, and not to the {kind}; use it with --labels {what}s")
    return names
