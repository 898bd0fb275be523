from importlib import import_module

from django.apps import AppConfig, apps
from django.db.models.signals import pre_migrate

from mptsite.server.migrate import back_up_before_migrating


class SiteConfig(AppConfig):
    name = "mptsite"

    def ready(self) -> None:
        # Tasks are sent through this app. It is loaded here so that the file commands never wait for Celery.
        import_module("mptsite.celery")
        for module in ("api.feed", "api.tokens", "authoring.drafts.drafts", "clustering.clusters.cleanup"):
            import_module(module)  # They receive the signals of `scoring`.
        pre_migrate.connect(back_up_before_migrating, sender=apps.get_app_config("scoring"))
