"""Reading responses and scoring them against rubrics. Plain Python, usable without Django."""

from scoring.engine.compiled.finder import prefer_compiled

prefer_compiled()
