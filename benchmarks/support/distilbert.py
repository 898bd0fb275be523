"""The paper's fine-tuned DistilBERT. It needs torch and transformers, which the product does not."""

import copy
from collections.abc import Sequence
from typing import Any

from sklearn.model_selection import train_test_split

from scoring.engine.points import Score

MODEL = "distilbert/distilbert-base-uncased"
_EPOCHS = 4
_BATCH = 8
_EVALUATION_SHARE = 0.1


class DistilBert:
    """A regression on normalised text. Of the four epochs, the best on a tenth of the training responses is kept."""

    def __init__(self, texts: Sequence[str], scores: Sequence[Score], seed: int) -> None:
        import torch
        import transformers

        transformers.set_seed(seed)
        self.scale = min(scores), max(scores)
        self.tokeniser = transformers.AutoTokenizer.from_pretrained(MODEL)
        self.model = transformers.AutoModelForSequenceClassification.from_pretrained(MODEL, num_labels=1)
        pairs = list(zip(texts, scores, strict=True))
        training, evaluation = train_test_split(pairs, test_size=_EVALUATION_SHARE, stratify=scores, random_state=seed)
        batches = torch.utils.data.DataLoader(training, batch_size=_BATCH, shuffle=True)
        optimiser = torch.optim.AdamW(self.model.parameters(), lr=2e-5, weight_decay=0.01, fused=True)
        schedule = transformers.get_linear_schedule_with_warmup(optimiser, 0, _EPOCHS * len(batches))
        epochs = []
        for _ in range(_EPOCHS):
            self.model.train()
            for batch, labels in batches:
                self.model(**self._encoded(batch), labels=labels.float()).loss.backward()
                torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1)
                optimiser.step()
                schedule.step()
                optimiser.zero_grad()
            outputs = self._outputs([text for text, _ in evaluation])
            loss = sum((output - score) ** 2 for output, (_, score) in zip(outputs, evaluation, strict=True))
            epochs.append((loss, copy.deepcopy(self.model.state_dict())))
        self.model.load_state_dict(min(epochs, key=lambda epoch: epoch[0])[1])

    def predict(self, texts: Sequence[str]) -> list[Score]:
        lowest, highest = self.scale
        return [min(max(round(output), lowest), highest) for output in self._outputs(texts)]

    def _outputs(self, texts: Sequence[str]) -> list[float]:
        import torch

        self.model.eval()
        with torch.no_grad():
            return [self.model(**self._encoded([text])).logits.item() for text in texts]

    def _encoded(self, texts: Sequence[str]) -> Any:
        return self.tokeniser(list(texts), padding=True, truncation=True, return_tensors="pt")
