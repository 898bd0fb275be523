"""Fills in the form of an upload's preview."""


def submit(page, **changes):
    form = page.context["form"]
    data = {field.name: "" if field.value() is None else field.value() for field in form} | changes
    return page.client.post(page.context["upload"].get_absolute_url(), data, follow=True)


IMPORT = {"import": ""}
