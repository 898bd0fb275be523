from importlib import import_module

from django.apps import AppConfig


class GradebookConfig(AppConfig):
    name = "gradebook"

    def ready(self) -> None:
        """Connects the gradebook's answers to the signals that `scoring` sends."""
        for module in ("releases", "re_marks"):
            import_module(f"gradebook.{module}")
