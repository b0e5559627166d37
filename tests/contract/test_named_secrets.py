import random
import string

import pytest

from bot.scanner import scan

ALPHABETS = (
    string.ascii_letters + string.digits,
    "0123456789abcdef",
    string.ascii_letters + "+/09",
)


def random_value(seed, alphabet=ALPHABETS[0]):
    return "Q" + "".join(random.Random(seed).choices(alphabet, k=31))


@pytest.mark.parametrize(
    "form",
    [
        *("client_secret = {}", 'api_key = "{}"', "export JWT_SECRET={}", "token: {}"),
        *('"accessToken": "{}",', "- **API key:** `{}`", "STRIPE_KEY={}", "DB_PASS={}"),
        *("X-Api-Key: {}", "Authorization: Bearer {}", "secret_key_base := '{}'"),
    ],
)
def test_a_random_value_under_a_usual_name_is_a_secret(form):
    for alphabet in ALPHABETS:
        found = scan("Set up:\n" + form.format(random_value(form, alphabet)))
        assert {secret.line for secret in found} == {2}


@pytest.mark.parametrize(
    "line",
    [
        *("token: ${{ secrets.DEPLOY_TOKEN_V2 }}", "api_key = os.environ['SHOP_API_KEY']"),
        *("client_secret = settings.oauth2ClientSecret", "JWT_SECRET=your-256-bit-secret-here"),
        *("secret: prod-eu1-k8s-db-credentials", "token: SHOP_DEPLOY_TOKEN_2026"),
        *("The token: internationalisation is next", "api_key: vault/shop/s3/key.json"),
        *(f"{name}: {random_value(name)}" for name in ("PUBLIC_KEY", "next_page_token", "key")),
    ],
)
def test_a_name_a_reference_or_prose_is_no_secret(line):
    assert scan(line) == []


def test_a_connection_string_has_its_password_under_a_short_name():
    assert scan(f"Server=db;Uid=sa;Pwd={random_value(1)[:9]}7;Encrypt=yes")
    assert not scan("Uid=sa;Pwd=${DB_PASSWORD}; and PWD=/srv/app1, OLDPWD=~/build2")
