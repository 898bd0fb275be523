"""Work on all the items of a test at once: where each stands, what to do next, and steps for many items."""
