from authoring.engine.editor.diff import differences
from tests.support import PIZZA, rubric, trait


def described(old, new):
    return [tuple(difference) for difference in differences(old, new)]


def test_a_rubric_does_not_differ_from_itself():
    assert described(PIZZA, PIZZA.model_copy(update={"prompts": {"en": "How many?"}})) == []


def test_a_rule_is_named_in_its_place():
    new = rubric(trait("Method", ["2*16", "16+16"], [{"phrase": "both"}]), trait("Answer", ["48"], points=2))
    assert described(PIZZA, new) == [
        ("added", "Method › Evidence “Method”", "Rule in group 1: 16 + 16"),
        ("added", "Method › Evidence “Method”", "Group: the word “both”"),
        ("changed", "Answer", "Its points, from 1 to 2"),
    ]


def test_a_renamed_trait_is_known_by_its_rules():
    new = rubric(trait("Answer", ["48"]), {**trait("Method", ["2*16"]), "name": "Working"})
    assert described(PIZZA, new) == [("changed", "Working", "Its name, from “Method” to “Working”")]


def test_a_new_trait_is_spelled_out_and_a_lost_one_too():
    new = rubric(trait("Method", ["2*16"]), trait("Unit", [{"phrase": "slices"}, {"phrase": "pieces"}]), min_score=1)
    assert described(PIZZA, new) == [
        ("changed", "", "The lowest score, from 0 to 1"),
        ("removed", "", "Trait “Answer”"),
        ("removed", "Answer", "Evidence “Answer”: 48"),
        ("added", "", "Trait “Unit”"),
        ("added", "Unit", "Evidence “Unit”: the word “slices”, or the word “pieces”"),
    ]


def test_evidence_that_changes_sides_is_no_mere_move():
    evidence = [{"equations": [["1"]]}]
    old, new = (rubric({"name": "T", side: evidence}) for side in ("positive_evidence", "negative_evidence"))
    assert described(old, new) == [("removed", "T", "Evidence: 1"), ("added", "T", "Negative evidence: 1")]


def test_learned_patterns_are_put_in_words():
    new = rubric(trait("T", ["1", {"regex": r"\bdenom"}, {"regex": r"\bhalf\b"}]))
    assert [text for *_, text in described(rubric(trait("T", ["1"])), new)] == [
        "Rule: a word that begins with “denom”",
        "Rule: the exact word “half”",
    ]


def test_a_generated_name_is_not_repeated():
    learned = {"name": "(1 or 2) and 3", "equations": [["1", "2"], ["3"]]}
    new = rubric({"name": "T", "positive_evidence": [learned]})
    assert described(rubric({"name": "T"}), new) == [("added", "T", "Evidence: all of (1, or 2); 3")]


def test_a_rule_that_was_only_retyped_is_shown_as_typed():
    old, new = (rubric(trait("T", ["1", typed])) for typed in ("2*16", "2 * 16"))
    assert [text for *_, text in described(old, new)] == ['Rule: "2*16"', 'Rule: "2 * 16"']


def test_a_new_order_is_mentioned():
    assert "order" in differences(PIZZA, PIZZA.model_copy(update={"traits": PIZZA.traits[::-1]}))[0].text
