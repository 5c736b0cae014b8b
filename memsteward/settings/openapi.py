"""drf-spectacular's settings."""

SPECTACULAR_SETTINGS = {
    "TITLE": "Memsteward",
    # The API's own, as in /v1.
    "VERSION": "1",
    "LICENSE": {"name": "Apache-2.0", "identifier": "Apache-2.0"},
    "OAS_VERSION": "3.1.0",
    # Without it, a string that may not be empty has no minLength.
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": [],
}
