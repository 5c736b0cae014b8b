from typing import cast

from rest_framework.request import Request
from rest_framework.response import Response

from accounts.callers import Right
from accounts.links import create_portal_link
from accounts.preferences import SettingsChange, read_settings
from memory.api import requests, shapes
from memory.api.base import PersonView
from memory.api.fields import Body
from memory.api.replies import Reply
from memory.lifecycle.settings import change_settings


class Settings(PersonView):
    needs = {"GET": Right.READ_SETTINGS, "PATCH": Right.CHANGE_SETTINGS}

    def get(self, request: Request) -> Response:
        return self.read(lambda: shapes.settings_shape(read_settings(self.caller)))

    def patch(self, request: Request) -> Response:
        change = cast(SettingsChange, self.body(requests.SettingsPatch))

        def action() -> Reply:
            change_settings(self.caller, change)
            return Reply(200, "settings")

        return self.write(action)


class PortalLinks(PersonView):
    needs = {"POST": Right.MINT_LINKS}

    def post(self, request: Request) -> Response:
        self.body(Body)
        return self.write(lambda: Reply(201, "link", create_portal_link(self.caller).id.hex))
