"""Turns MathML, LaTeX and HTML into plain text that keeps where each character came from.

Every notation is parsed to the same layout boxes. The boxes are written out as text for the one math reader,
and drawn as MathML for the browser, so the notations cannot be read differently.
"""
