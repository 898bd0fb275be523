from scoring.engine.traces import Traces


def test_a_name_is_removed_without_its_accents_too():
    assert Traces(["Zoë Vanterpool"]).removed_from("Zoe Vanterpool.csv") == "[…].csv"


def test_a_surname_is_removed_from_a_note_but_makes_no_row_theirs():
    traces = Traces(["Zoë Vanterpool"], name_parts=["Vanterpool"])
    assert traces.removed_from("Same writing as Vanterpool") == "Same writing as […]"
    assert not traces.are_in("Max Vanterpool")


def test_a_short_id_is_removed_where_it_cannot_be_a_number():
    assert Traces(["12", "s7"]).removed_from("Student 12 and S7 wrote 12 and s70") == "[…] and […] wrote 12 and s70"
