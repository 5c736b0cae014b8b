from rest_framework.request import Request
from rest_framework.response import Response

from accounts.signin import providers
from memory.api.access.base import AccessView
from memory.api.fields import Body, Name, Whole


class ProviderBody(Body):
    name = Name(max_length=100)
    issuer = Name(max_length=500)
    client_id = Name(max_length=500)
    client_secret = Name(max_length=2000, required=False)
    version = Whole(min_value=0, required=False)


class SingleSignOn(AccessView):
    def get(self, request: Request) -> Response:
        provider = providers.provider_of(self.staff)
        return Response(
            {
                "enabled": provider is not None,
                **{name: getattr(provider, name, None) for name in ("name", "issuer", "client_id")},
                "version": provider.version if provider else 0,
                **providers.addresses_of(self.staff),
            }
        )

    def put(self, request: Request) -> Response:
        providers.save_provider(self.staff, **self.body(ProviderBody))
        return self.get(request)

    def delete(self, request: Request) -> Response:
        providers.remove_provider(self.staff)
        return Response(status=204)
