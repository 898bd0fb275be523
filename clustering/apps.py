from importlib import import_module

from django.apps import AppConfig


class ClusteringConfig(AppConfig):
    name = "clustering"

    def ready(self) -> None:
        """Connects the review's answers to the signals that `scoring` sends."""
        for module in ("review.hidden_scores", "review.rulings", "clusters.mixed"):
            import_module(f"clustering.{module}")
