"""How this app, and the apps that may not import each other, call those that they may not import.

One that is about a change is sent inside its transaction. A receiver may raise `InputError`, which stops the change.
"""

from django.dispatch import Signal

deleting_student = Signal()
"""With `project`, the student's `responses` and their `traces`. It comes before `deleting_responses`."""

deleting_responses = Signal()
"""With `item` and `deleted`, a list of its responses. Receivers let go of those, and keep people's other work."""

member_removed = Signal()
"""With the `user` who is no longer a member of the `project`."""

checking_undo = Signal()
"""With `item` and `responses`, which an undo would take away. Receivers only read, and refuse if work would be lost."""

undoing_responses = Signal()
"""With `item` and `responses`, which have passed `checking_undo` and are being taken away. Receivers let go of them."""

undoing_item = Signal()
"""With the `item` that an undone import made. Receivers refuse if it has been worked on."""

rubric_proposed = Signal()
"""With `item`, `user`, `name` and `rubric`. Its one receiver makes a draft, and returns that draft's address."""

rating_response = Signal()
"""With `response`, `user`, `human_score` and `error_kind`. Its one receiver refuses, records a ruling and returns it,
or returns None to allow a direct rating."""

scoring_blind = Signal()
"""With `response`, `user` and `human_score`. Its one receiver records the score as the answer to a check that waits
for the user and returns it, or returns None."""

undoing_rating = Signal()
"""With `rating` and `user`. Its one receiver refuses, or undoes whatever must be undone with the rating."""

hiding_scores = Signal()
"""With `item`, and a `user` who rates in a `role`. Its one receiver returns `HiddenScores`."""

finding_blind_work = Signal()
"""With `item` and `user`. Each receiver returns the ids of the responses that wait for the user's blind score."""

limiting_raters = Signal()
"""With `project_id` and `rater_ids`. Its one receiver returns each rater's `RaterLimits`, by id."""

finding_examples = Signal()
"""With `item_id` and `revealed_only`. Its one receiver returns a query of the responses that are raters' examples."""

finding_seeds = Signal()
"""With `item` and `user`. Its one receiver returns a `Seeding`, or None if the user's work there is not seeded."""

judging_rater = Signal()
"""With `project`, `user` and a `spared` task's id or None. Its one receiver judges the user's other seeded checks, and
returns whether that has paused them."""

seed_scored = Signal()
"""With the `task` that was a seeded check, and the `points` that its rater gave."""

seed_undone = Signal()
"""With the `task` that was a seeded check."""

worker_started = Signal()
"""A worker has started, perhaps after an upgrade."""
