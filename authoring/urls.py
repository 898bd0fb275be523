from django.urls import path

from authoring.views import comparisons, editor, learning, rescoring, rubrics, runs, sequences, versions

urlpatterns = [
    path("items/<int:item_id>/rubrics/", rubrics.rubrics, name="rubrics"),
    path("items/<int:item_id>/drafts/", rubrics.new_draft, name="new-draft"),
    path("items/<int:item_id>/versions/<int:number>/draft/", rubrics.new_draft, name="draft-from-version"),
    path("items/<int:item_id>/versions/<int:number>/rubric.json", rubrics.version_file, name="version-file"),
    path("items/<int:item_id>/versions/<int:number>/guide/", versions.version_guide, name="version-guide"),
    path("items/<int:item_id>/versions/<int:number>/restore/", versions.restore, name="restore"),
    path("items/<int:item_id>/rubrics/compare/", versions.compare, name="compare"),
    path("items/<int:item_id>/rubrics/copy/", versions.copy, name="copy-rubric"),
    path("items/<int:item_id>/rubrics/score-again/", rescoring.rescoring, name="rescoring"),
    path("items/<int:item_id>/rubrics/score-again/count/", rescoring.rescoring_count, name="rescoring-count"),
    path("drafts/<int:draft_id>/", editor.editor, name="editor"),
    path("drafts/<int:draft_id>/preview/", editor.preview, name="preview"),
    path("drafts/<int:draft_id>/suggestions/", editor.suggestions, name="suggestions"),
    path("drafts/<int:draft_id>/stress/", editor.stress, name="stress"),
    path("drafts/<int:draft_id>/study/", sequences.study, name="study"),
    path("drafts/<int:draft_id>/guide/", versions.draft_guide, name="draft-guide"),
    path("drafts/<int:draft_id>/publish/", editor.publish, name="publish"),
    path("drafts/<int:draft_id>/delete/", rubrics.delete_draft, name="delete-draft"),
    path("drafts/<int:draft_id>/rubric.json", rubrics.draft_file, name="draft-file"),
    path("items/<int:item_id>/learning/", learning.learning, name="learning"),
    path("runs/<int:job_id>/", runs.run_page, name="learning-run"),
    path("runs/<int:job_id>/progress/", runs.run_progress, name="run-progress"),
    path("runs/<int:job_id>/draft/", runs.open_run, name="open-run"),
    path("runs/<int:job_id>/trait/", runs.take, name="take-trait"),
    path("items/<int:item_id>/runs/compare/", runs.compare_runs, name="compare-runs"),
    path("projects/<int:project_id>/learning/", learning.learning_all, name="learning-all"),
    path("projects/<int:project_id>/comparisons/", comparisons.comparisons, name="comparisons"),
    path("comparisons/<int:job_id>/", comparisons.comparison, name="comparison"),
]
