"""What a person does to get in, with a client that has no JavaScript."""

import base64
import hmac
import re
import struct
import time
from urllib.parse import urlsplit

from tests.console.visitors import Visitor

PASSWORD = "plum violin gravel"


def path_of(url):
    return urlsplit(url).path


def with_password(email="ada@example.com", password=PASSWORD, **options):
    visitor = Visitor(**options)
    visitor.page = visitor.fill("/sign-in", login=email, password=password)
    return visitor


def totp(key, steps_ahead=0):
    """RFC 6238, as an authenticator app computes it."""
    counter = struct.pack(">Q", int(time.time()) // 30 + steps_ahead)
    digest = hmac.digest(base64.b32decode(key), counter, "sha1")
    (number,) = struct.unpack_from(">I", digest, digest[-1] & 15)
    return f"{(number & 0x7FFFFFFF) % 10**6:06}"


def turn_on_second_step(visitor):
    page = visitor.get("/account/two-step/on")
    key = re.search(r'id="totp-key">(\w+)', page.text)[1]
    codes = visitor.submit(page, "/account/two-step/on", code=totp(key)).context["unused_codes"]
    return key, codes


def accept(url, **typed):
    visitor = Visitor()
    visitor.page = visitor.fill(path_of(url), **{"name": "New", "password": PASSWORD, **typed})
    return visitor
