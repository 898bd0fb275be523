"""Comparisons of rubric versions, learned rubrics and forests, by their agreement with people."""
