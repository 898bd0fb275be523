"""Drafts a rubric from model answers, and suggests other wordings for it. No human score is used."""
