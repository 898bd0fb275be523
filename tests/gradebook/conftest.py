import pytest

from tests.support import import_csv

QUIZ = """item,student_id,Name,response,score
sum,ada@example.org,Ada Quill,3/4,1
sum,ben@example.org,Ben Marsh,2/6,0
sum,cy@example.org,Cy Müller,0.75,1
why,ada@example.org,Ada Quill,2 x 16 = 32 so 48,2
why,ben@example.org,Ben Marsh,it is 48,1
why,cy@example.org,Cy Müller,I do not know,
"""


@pytest.fixture
def quiz(project):
    """Three students and two items, out of 1 and of 2. Cy's second response has no score."""
    import_csv(project, QUIZ)
    project.items.update(min_score=0)
    return project
