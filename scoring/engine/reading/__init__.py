"""Reads a response once into words and math that keep their places in the original.

The path is: `lexicon` cuts plain text into lexemes; `stretches` finds those that may hold math; `quantities` and
`phrasing` turn each stretch into operands and operators; `runs` joins them across words; `parser` builds
`expressions`. `parts` caches these steps' work, and `reader` holds the result.
"""
