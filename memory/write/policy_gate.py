"""The rows that an organisation's policy adds to the write gate. The strictest row still wins."""

from dataclasses import replace

from accounts.categories import SENSITIVE
from memory.language.terms import holds_term
from memory.models import Source
from memory.reasons import Reason
from memory.write.gate import PASS, Decision, Facts, Finding, Verdict, decide
from policies.rules import Rules


def decide_under(rules: Rules, facts: Facts) -> Decision:
    # The gate holds back whatever is sensitive, so it isn't shown the categories that policy allows.
    allowed = SENSITIVE - rules.confirmed_categories - facts.blocked_categories
    usual = decide(
        replace(facts, reading=replace(facts.reading, categories=facts.reading.categories - allowed))
    )
    first = {
        "switch": _finding(not rules.enabled, Verdict.REFUSE, Reason.MEMORY_OFF),
        "channel": _finding(_from_barred_channel(rules, facts), Verdict.REFUSE, Reason.BLOCKED_CHANNEL),
    }
    last = {
        "confirmation": _finding(_must_be_confirmed(rules, facts), Verdict.WAIT, Reason.NEEDS_CONFIRMATION),
        # After every other refusal, so that a term never changes which one is logged.
        "term": _finding(_holds_blocked_term(rules, facts), Verdict.REFUSE, Reason.BLOCKED_TERM),
    }
    findings = [*first.values(), Finding(usual.verdict, usual.reason), *last.values()]
    verdict, reason = max(findings, key=lambda finding: finding.verdict)
    checks = {
        name: "pass" if found is PASS else found.verdict.name.lower()
        for name, found in (first | last).items()
    }
    return Decision(verdict, reason, usual.checks | checks)


def _finding(condition: bool, verdict: Verdict, reason: Reason) -> Finding:
    return Finding(verdict, reason) if condition else PASS


def _from_barred_channel(rules: Rules, facts: Facts) -> bool:
    """People may always type in their own console. A turn that calls itself the console is not that."""
    channel = facts.candidate.provenance.channel
    return not (facts.direct and channel == "console") and not rules.allows_channel(channel)


def _must_be_confirmed(rules: Rules, facts: Facts) -> bool:
    candidate = facts.candidate
    by_model = candidate.source == Source.MODEL_PROPOSED or candidate.provenance.extractor.startswith("llm:")
    by_category = not rules.confirmed_categories.isdisjoint(facts.reading.categories)
    return facts.inferred and (by_category or (by_model and rules.confirm_model_writes))


def _holds_blocked_term(rules: Rules, facts: Facts) -> bool:
    return any(
        holds_term(text, rules.blocked_terms) for text in (facts.candidate.text, facts.candidate.quote)
    )
