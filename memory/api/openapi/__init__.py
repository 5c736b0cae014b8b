"""The OpenAPI document. drf-spectacular finds routes and reads serializers; `sections` says the rest."""
