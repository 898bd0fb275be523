from django.contrib.auth import views as auth
from django.urls import include, path

from mptsite.archives import views as archives
from mptsite.health import health, server_error
from scoring.views.accounts import ChoosePasswordView, PasswordView, SignInView

handler500 = server_error
urlpatterns = [
    path("healthz", health, name="health"),
    path("sign-in/", SignInView.as_view(), name="login"),
    path("sign-out/", auth.LogoutView.as_view(), name="logout"),
    path("password/", PasswordView.as_view(), name="password"),
    path("password/<uidb64>/<token>/", ChoosePasswordView.as_view(), name="choose-password"),
    path("projects/<int:project_id>/archive.zip", archives.project_archive, name="project-archive"),
    path("archives/", archives.open_archive, name="open-archive"),
    path("archives/<int:upload_id>/", archives.restoring, name="restoring"),
    path("", include("api.urls")),
    path("", include("scoring.urls")),
    path("", include("authoring.urls")),
    path("", include("clustering.urls")),
    path("", include("gradebook.urls")),
]
