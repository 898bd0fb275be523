import io

import pytest

from scoring.engine.tables.responses import ResponseTable


def read(text):
    return [(row.item, row.response, row.score) for row in ResponseTable(io.BytesIO(text.encode()))]


def test_the_score_of_a_tao_item_is_not_that_of_its_first_gap():
    header = "Test Taker ID,Gaps-SCORE,Why-SCORE,Gaps-RESPONSE,Gaps-RESPONSE_1,Why-RESPONSE_2"
    expected = [("Gaps-RESPONSE", "4", None), ("Gaps-RESPONSE_1", "5", None), ("Why", "no", 1)]
    assert read(f"{header}\ns1,2,1,4,5,no\n") == expected


@pytest.mark.parametrize("gap", [".", " "])
def test_tao_is_known_after_its_names_were_tidied(gap):
    header = "Test_Taker_ID,Access,Sum_SCORE,Sum_numAttempts,Sum_duration,Sum_RESPONSE".replace("_", gap)
    assert read(f"{header}\ns1,,1,1,4.5,3/4\n") == [("Sum", "3/4", 1)]


def test_a_column_of_points_that_repeats_its_question_needs_no_dash():
    header = "ID,Start time,Why?,Points Why?,Feedback Why?,Points on a line?"
    assert read(f"{header}\n1,9:00,light,2,good,two\n") == [("Why?", "light", 2), ("Points on a line?", "two", None)]
