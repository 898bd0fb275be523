"""The paper's n-gram random forests. The one on characters is the baseline."""

from collections.abc import Sequence

from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_extraction.text import CountVectorizer

from authoring.engine.learning.examples import Example
from scoring.engine.points import Score, as_score, step_of
from scoring.engine.reading.reader import Reading
from scoring.engine.scorer import try_reading

_LENGTHS = {"char": (3, 6), "word": (1, 4)}


def normalised(examples: Sequence[Example]) -> list[str]:
    readings = [(try_reading(example.response, example.language), example.response) for example in examples]
    return [reading.normalised.text if isinstance(reading, Reading) else text for reading, text in readings]


class Forest:
    """It takes normalised text, and runs on one thread."""

    def __init__(self, texts: Sequence[str], scores: Sequence[Score], seed: int, grams: str = "char") -> None:
        self.vectoriser = CountVectorizer(analyzer=grams, ngram_range=_LENGTHS[grams], min_df=0.05, max_df=0.95)
        self.trees = RandomForestRegressor(n_estimators=100, max_features=0.33, n_jobs=1, random_state=seed)
        self.trees.fit(self.vectoriser.fit_transform(texts), scores)
        self.step = step_of(scores)

    def predict(self, texts: Sequence[str]) -> list[Score]:
        """Rounded to the step of the scores that it learned from."""
        return [
            as_score(round(score / self.step) * self.step)
            for score in self.trees.predict(self.vectoriser.transform(texts))
        ]
