"""The demo project. Its responses are synthetic and its scores model-labelled, so no figure from it means anything."""
