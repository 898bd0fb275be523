"""The stress test: gamed responses, what a rubric gives them, and rules that fit by chance."""
