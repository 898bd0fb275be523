import os

from django.core.wsgi import get_wsgi_application

from mptsite.server.upkeep import move_upkeep_off_requests
from scoring.engine.cache import collect_garbage_rarely

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mptsite.settings")
collect_garbage_rarely()  # The editor keeps whole items in memory, and walking them would stall a keystroke.
move_upkeep_off_requests()
application = get_wsgi_application()
