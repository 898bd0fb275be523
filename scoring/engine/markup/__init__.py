"""Turns MathML, LaTeX and HTML into plain text that records where each character came from.

Rich text is first reduced to the text that a person sees. Formulas are then found in that text.
Every notation is parsed to the same layout boxes. The boxes are written out as text for the one math reader,
and drawn as MathML for the browser, so the notations cannot be read differently.
"""
