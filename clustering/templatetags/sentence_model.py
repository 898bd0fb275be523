from django import template

from scoring.models import Item, Job

register = template.Library()


@register.inclusion_tag("clustering/_sentence_model.html")
def sentence_model_notice(item: Item) -> dict[str, str]:
    """Says so if the item was last clustered without the model. Only the worker knows, as it may be another machine."""
    last = item.jobs.filter(kind=Job.Kind.CLUSTER, state=Job.State.DONE).values_list("result", flat=True).first()
    return {"warning": (last or {}).get("warning", "")}
