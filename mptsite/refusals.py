"""The web server's own refusals, which it makes before Django sees the request."""

import json

from waitress.channel import HTTPChannel
from waitress.task import ErrorTask

from api.errors import error_body
from api.middleware import ROOT


class _Refusal(ErrorTask):  # type: ignore[misc]
    def execute(self) -> None:
        if not getattr(self.request, "path", "").startswith(ROOT):
            super().execute()
            return
        error = self.request.error
        body = json.dumps(error_body(error.code, [("", f"{error.reason}: {error.body}.")])).encode()
        self.status, self.content_length = f"{error.code} {error.reason}", len(body)
        self.response_headers.append(("Content-Type", "application/json"))
        self.set_close_on_finish()
        self.write(body)


class Channel(HTTPChannel):  # type: ignore[misc]
    """Under the API's address, they have its one error shape."""

    error_task_class = _Refusal
