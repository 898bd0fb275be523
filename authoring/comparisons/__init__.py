"""Comparisons of versions, learned rubrics and forests against human scores."""
