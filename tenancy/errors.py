"""What an action raises when it won't do as asked. Details never repeat the caller's text."""

from typing import ClassVar


class Problem(Exception):
    status: ClassVar[int]
    code: str
    detail: str

    def __init__(
        self,
        detail: str | None = None,
        *,
        code: str | None = None,
        fields: dict[str, list[str]] | None = None,
    ) -> None:
        self.detail = detail or self.detail
        self.code = code or self.code
        self.fields = fields
        super().__init__(self.code)


class Invalid(Problem):
    status, code, detail = 400, "invalid", "The request is not valid."

    @classmethod
    def field(cls, name: str, message: str) -> "Invalid":
        return cls(f"{name}: {message}", fields={name: [message]})


class Unauthenticated(Problem):
    status, code, detail = 401, "unauthenticated", "Send a valid key as 'Authorization: Bearer KEY'."


class Forbidden(Problem):
    status, code, detail = 403, "forbidden", "This credential may not do that."


class NotFound(Problem):
    status, code, detail = 404, "not_found", "Not found."


class Stale(Problem):
    status, code, detail = 409, "stale_version", "This changed after you read it."


class Paused(Problem):
    status, code, detail = 409, "paused", "Memory is paused for this person."


class Erasing(Problem):
    status, code, detail = (
        409,
        "erasing",
        "This person is being erased. Nothing can be written until that ends.",
    )


class TooLarge(Problem):
    status, code, detail = 413, "body_too_large", "The request body is too large."


class Refused(Problem):
    status, code, detail = 422, "refused", "This can't be stored."


class RateLimited(Problem):
    status, code = 429, "rate_limited"

    def __init__(self, detail: str, *, retry_after: int) -> None:
        super().__init__(detail)
        self.retry_after = retry_after


class Unavailable(Problem):
    status, code, detail = 503, "unavailable", "The database is unavailable. Try again shortly."
