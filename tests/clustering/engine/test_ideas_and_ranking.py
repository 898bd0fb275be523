import numpy as np

from clustering.engine import ranking
from clustering.engine.linking.ideas import group_by_ideas
from clustering.engine.review import ClusterInput, cluster

IDEAS = ("salt", "heat", "time", "shape")


def by_idea(texts):
    """Stands in for the sentence model: a sentence means the ideas that it names."""
    named = np.array([[idea in text for idea in IDEAS] for text in texts], np.float32)
    return named / np.linalg.norm(named, axis=1, keepdims=True)


def leaders(*texts):
    return [match.leader for match in group_by_ideas(texts, [None] * len(texts), by_idea, lambda: None)]


def test_answers_link_if_they_have_the_same_ideas_in_any_order():
    assert leaders("Add salt. Add heat.", "More heat. More salt.", "Add salt.", "Add salt. Add time.") == [0, 0, 2, 3]


def test_the_end_of_a_long_answer_counts():
    start = "We need salt. " * 60
    assert leaders(start + "We need heat. " * 60, start + "We need time. " * 60) == [0, 1]


def test_an_answer_must_match_every_answer_in_its_link():
    assert leaders("salt and heat", "salt", "heat") == [0, 0, 2]


def test_answers_that_name_other_labels_stay_apart():
    assert leaders("It is shape A", "It is shape B", "A shape, the one called B") == [0, 1, 1]


def test_the_first_to_be_asked_do_not_depend_on_what_comes_first_in_the_file(monkeypatch):
    monkeypatch.setattr(ranking, "_MOST_WEIGHED", 20)
    texts = [f"{start} {number}" for start in ("we halved", "I multiply by") for number in range(30)]
    results = cluster([ClusterInput(text) for text in texts])
    assert {text[0] for text, result in zip(texts, results, strict=True) if result.rank <= 2} == {"w", "I"}


def test_among_many_long_answers_those_of_unlike_length_need_a_closer_match():
    vectors = np.eye(204, dtype=np.float32)
    vectors[1] = 0.66 * vectors[0] + 0.75 * vectors[1]
    vectors[3] = 0.66 * vectors[2] + 0.75 * vectors[3]
    texts = [f"{'word ' * (200 if place == 3 else 20)}{place}" for place in range(204)]
    by_text = dict(zip(texts, vectors, strict=True))
    matches = group_by_ideas(texts, [None] * 204, lambda some: np.array([by_text[text] for text in some]), lambda: None)
    assert [match.leader for match in matches[:4]] == [0, 0, 2, 3]
