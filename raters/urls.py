from django.urls import path

from raters.views import examples, standards, team, training

_PROJECT, _ITEM = "projects/<int:project_id>/", "items/<int:item_id>/"
urlpatterns = [
    path(f"{_ITEM}examples/", examples.examples_page, name="examples"),
    path(f"{_ITEM}examples/propose/", examples.proposals_page, name="propose-examples"),
    path(f"{_ITEM}examples/mark/", examples.mark, name="mark-example"),
    path(f"{_ITEM}standard/", standards.standard_page, name="item-standard"),
    path(f"{_PROJECT}standard/", standards.standard_page, name="project-standard"),
    path(f"{_ITEM}practice/", training.practice_page, name="item-practice"),
    path(f"{_PROJECT}practice/", training.practice_page, name="project-practice"),
    path(f"{_ITEM}qualifying/", training.qualifying_page, name="item-qualifying"),
    path(f"{_PROJECT}qualifying/", training.qualifying_page, name="project-qualifying"),
    path(f"{_PROJECT}raters/", team.raters_page, name="raters"),
    path(f"{_PROJECT}raters/<int:membership_id>/", team.rater_page, name="rater"),
    path(f"{_PROJECT}pauses/<int:pause_id>/", team.sending_back_page, name="send-back"),
]
