"""MPT Studio's engines, for notebooks and scripts. It needs no server, database or Django. See docs/python.md."""

from mpt_studio.clusters import cluster
from mpt_studio.drafting import draft
from mpt_studio.files import load_rubric, read_responses, save_rubric
from mpt_studio.learning import learn
from mpt_studio.scores import Scored, evaluate, score
from mpt_studio.students import totals
from scoring.engine.errors import InputError

__all__ = [
    "InputError",
    "Scored",
    "cluster",
    "draft",
    "evaluate",
    "learn",
    "load_rubric",
    "read_responses",
    "save_rubric",
    "score",
    "totals",
]
