from scoring.scores.export import export_rows
from tests.support import import_csv


def attribute_columns(project):
    header = next(export_rows(list(project.items.all())))
    return header[header.index("partition") + 1 :]


def test_attributes_keep_the_order_of_their_files(project):
    import_csv(project, "response,teacher,age,unused,country\na,,9,,\nb,Lee,9,,FR\n", item="q", scale=(0, 1))
    import_csv(project, "response,school,country,id2\nc,North,FR,7\n", item="p", scale=(0, 1))
    assert attribute_columns(project) == ["teacher", "age", "country", "school", "id2"]


def test_attributes_that_no_file_lists_follow_in_alphabetical_order(project):
    import_csv(project, "response,teacher\na,Lee\n", item="q", scale=(0, 1))
    project.items.get().responses.update(attributes={"zone": "1", "teacher": "Lee", "building": "2"})
    assert attribute_columns(project) == ["teacher", "building", "zone"]
