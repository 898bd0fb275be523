from gradebook.student_reports.privacy import CommentScreen
from scoring.models import Rating
from tests.support import import_csv

CLASS = """item,student_id,name,response
a,ada@school.example,Ada Quill,48
a,jn4471,José Ñúñez,20
a,12,Ada Good,30
a,Bertil Rosk,,7
"""
NAMING = [
    "Better than jose nunez",
    "José did better",
    "Ask J. Ñúñez.",
    "Copied from jn4471",
    "Sit with Ada Good",
    "Compare with Bertil",
]
HARMLESS = ["Good work, Ada Quill", "Well done, Ada. Nice start. Good method", "A good try, but add 12"]


def test_a_comment_on_a_students_own_response_may_name_no_classmate(project):
    import_csv(project, CLASS)
    item = project.items.get()
    response = item.responses.get(student_id="ada@school.example")
    screen = CommentScreen([item])
    fit = [comment for comment in NAMING + HARMLESS if screen.is_fit(comment, Rating(response=response), response)]
    assert fit == HARMLESS
