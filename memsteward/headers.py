"""WSGI reads `X_User_Id` as `X-User-Id`, which would get it past a gateway that sets or strips only that."""

from memsteward.bodies import Application, Message, Receive, Send


def without_underscored_headers(application: Application) -> Application:
    async def filtered(scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            scope = {**scope, "headers": [pair for pair in scope["headers"] if b"_" not in pair[0]]}
        await application(scope, receive, send)

    return filtered
