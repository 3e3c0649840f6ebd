"""Which findings a rule may punish before any moderator has seen them."""

from ingo_filter.verdict import Evidence, Verdict
from ingo_lexicon.categories import category_named

# Both set by hand.
SURE_SENSE = 0.9  # the score from which a `context` term is taken to be coded
POSSIBLE_DISTRESS = 0.3  # the score from which a message may be a call for help; the highest sensitivity's threshold


def is_sure(evidence: Evidence) -> bool:
    """Whether it is an `always` term, or a `context` term whose coded sense is beyond doubt. Never a learned score."""
    return bool(evidence.term) and (evidence.signal == "term" or evidence.score >= SURE_SENSE)


def is_direct(evidence: Evidence) -> bool:
    """Whether the writer says it outright: not as a quotation, a report, a denial or about themselves."""
    return not evidence.stance


def may_be_distress(verdict: Verdict) -> bool:
    """Whether there is any sign of a call for help, even one that the community has chosen not to be alerted to."""
    findings = (*verdict.evidence, *verdict.dismissed)
    return any(not category_named(e.category).may_punish and e.score >= POSSIBLE_DISTRESS for e in findings)


def may_punish(evidence: Evidence) -> bool:
    return is_sure(evidence) and is_direct(evidence) and category_named(evidence.category).may_punish


def outweighs_distress(evidence: Evidence) -> bool:
    """Whether a case with this finding and signs of distress is an offence, with its buttons, or a call for help."""
    # Distress is easily scored as an insult or a threat, but not as these.
    return may_punish(evidence) or (is_direct(evidence) and evidence.category in ("scam", "grooming", "hate"))
