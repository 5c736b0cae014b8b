from rest_framework.request import Request
from rest_framework.response import Response

from memory.api import requests, shapes
from memory.api.base import StaffView
from policies.policy import change_policy, read_policy


class AdminPolicy(StaffView):
    def get(self, request: Request) -> Response:
        return Response(shapes.policy_shape(read_policy(self.staff)))

    def patch(self, request: Request) -> Response:
        return Response(shapes.policy_shape(change_policy(self.staff, **self.body(requests.PolicyPatch))))
