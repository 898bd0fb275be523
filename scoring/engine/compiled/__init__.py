"""The compiled build: the engine's busiest modules as C libraries, made from the same source by mypyc.

`build` makes the libraries, and `finder` has Python import them for as long as the source is unchanged.
"""
