from authoring.engine.ideas.forms import Form, _answers
from scoring.engine.reading.reader import Reading


def test_a_false_equation_is_never_learned_as_the_answer():
    ideas = _answers(Reading("One fifth is 8 so three fifths is 24"), [])
    assert [idea.parts for idea in ideas if idea.form == Form.FINAL] == [("24",)]
