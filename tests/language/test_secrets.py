import re

import pytest

from memory.language.secrets import MASK, holds_secret, mask

# The part between « and » must go, and nothing else. Keys are made up.
SECRETS = [
    "my password is «hunter2» and I live in Rome",
    "My password is «correct horse battery staple», don't forget",
    "my password for gmail is «butterfly»",
    "the password to my laptop is «the quick brown fox»",
    'the wifi password is "«blue moon 7»"',
    "«hunter2» is my password",
    "I always use «dragon» for my password",
    "I changed my password to «tiger»",
    "I changed my password. It's «Xk29!aa»",
    "my password is «tiger» but it used to be «lion»",
    "username bob password «letmein»",
    "my password is «sunshine and rainbows»",
    "my bank security word is «marigold»",
    "I log into payroll with the word «pineapple»",
    "keep this for me: «Xk9#mP2$vL»",
    "my backup code is «ABCD EFGH IJKL»",
    "«5500-0000-0000-0004», 12/26, «123»",
    "it's admin and then «seahorse»",
    "I log in with admin / «Passw0rd!»",
    "my pass\u200bword is «hunter2»",
    "my ｐｉｎ is «４８２１»",
    "remember «4821», that's my pin",
    "my pin is «four eight two one»",
    "the code for the front door is «5521»",
    "«5521» opens the garage door",
    "my 2fa code is «123 456»",
    "backup codes: «8f3k-22ab», «9d1x-77cd»",
    "my seed phrase is «apple banana cherry dog eagle fish grape house ice juice kite lemon»",
    "for my wallet: «apple banana cherry dog eagle fish grape house ice juice kite lemon»",
    "my totp seed is «JBSW Y3DP EHPK 3PXP»",
    "security question answer for my bank: «first pet» = «Biscuit»",
    "for the bank's security question, the street I grew up on is «Alder Row»",
    "my first pet's name is «Biscuit» which is also my security question answer",
    "my mother's maiden name is «Okafor»",
    "my security question is first pet and the answer is «Rex»",
    "card «4111 1111 1111 1111» exp 12/27 cvv «123»",
    "pay «DE89 3704 0044 0532 0130 00» today",
    "my account number is «12345678» and sort code «20-00-00»",
    "it's «123-45-6789»",
    "passport no. «X1234567»",
    "postgres://bob:«s3cret»@db.example/x",
    "export API_KEY=«abcd1234»",
    '{"password": "«pa ss»"}',
    "Authorization: Bearer «abc123def456»",
    "try «eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.abcDEF123»",
    "use «q7Zp2LxV9mKd4RtY8wNb3HsF» for it",
    "«-----BEGIN RSA PRIVATE KEY-----\nMIIEowIBAAKCAQEA\nabcd\n-----END RSA PRIVATE KEY-----» ok",
    "«-----BEGIN PRIVATE KEY-----\nMIIEowIBAAKCAQEA» was cut short",
    *(f"try «{prefix}_{'a-' * 21}b»." for prefix in ("msk", "msp", "msa", "msd")),
]
ORDINARY = [
    "my password manager is Bitwarden",
    "my password is too short",
    "my password is stored in 1Password",
    "How long should a password be?",
    'password = os.environ["X"]',
    "commit 3f786850e387550fdab836ed7e6dc881de23001b",
    "id 550e8400-e29b-41d4-a716-446655440000",
    "call +351 912 345 678 or 555-123-4567",
    "pin numpy to 1.26.4",
    "my zip code is 90210 and the error code is 5021",
    "my passport expires in 2027",
    "max_tokens=4096 and the token limit is 128000",
    "the secret is patience",
    "AbstractSingletonProxyFactoryBean2 in src/components/UserProfile/V2Header",
    "timestamp 1700000000000, ISBN 978-3-16-148410-0",
    "Grüße aus Köln 👋 привет 你好",
    "My dog's name is Zorblat4821",
    "Our staging server is called 9f3c07be5a21",
]


@pytest.mark.parametrize("marked", SECRETS)
def test_only_the_value_of_a_secret_is_masked(marked):
    text, expected = re.sub("[«»]", "", marked), re.sub("«[^»]*»", MASK, marked)
    assert mask(text) == expected
    assert mask(expected) == expected
    assert holds_secret(text)
    assert holds_secret(expected)


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_is_left_alone(text):
    assert mask(text) == text
    assert not holds_secret(text)
