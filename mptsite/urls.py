from django.urls import include, path

from mptsite.archives import views as archives
from mptsite.health import health, server_error

handler500 = server_error
urlpatterns = [
    path("healthz", health, name="health"),
    path("projects/<int:project_id>/archive.zip", archives.project_archive, name="project-archive"),
    path("archives/", archives.open_archive, name="open-archive"),
    path("archives/<int:upload_id>/", archives.restoring, name="restoring"),
    path("", include("scoring.accounts.urls")),
    path("", include("api.urls")),
    path("", include("scoring.urls")),
    path("", include("authoring.urls")),
    path("", include("clustering.urls")),
    path("", include("gradebook.urls")),
    path("", include("raters.urls")),
]
