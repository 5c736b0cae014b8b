import pytest


@pytest.mark.parametrize(
    ("rules", "choices", "left"),
    [
        ({"blocked_categories": ["health"]}, {}, ["I play the oboe"]),
        ({"blocked_terms": ["asthma"]}, {}, ["I play the oboe"]),
        ({"enabled": False}, {}, []),
        ({}, {"blocked_categories": ["health"]}, ["I play the oboe"]),
        ({}, {"paused": True}, []),
    ],
)
def test_an_agent_cannot_list_or_read_what_recall_withholds(owner, rule, rules, choices, left):
    owner.remember("I play the oboe")
    path = f"/v1/memory/{owner.remember('I have asthma')['id']}"
    agent, both = owner.token(agent=True), ["I have asthma", "I play the oboe"]
    assert agent.texts() == both
    rule(**rules) if rules else owner.change_settings(**choices)

    assert agent.texts() == left
    agent.expect(404, "GET", path)
    assert owner.texts() == owner.token(read_only=True).texts() == both
    agent.expect(204, "DELETE", path)
