import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.sensitive import masked

# Built from parts, so that no scanner takes this file for a leak.
TOKEN = "ghp_" + "Zx81kQm2" * 4 + "Ab3d"
KEY = (
    "-----BEGIN OPENSSH " + "PRIVATE KEY-----\nb3BlbnNzaC1r\nZXktdjEAAAAA\n-----END OPENSSH PRIVATE KEY-----"
)


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("use {} for the deploy, port 22", TOKEN),
        ("here it is:\n{}\nwhy does ssh refuse it?", KEY),
        ("mailchimp says {} is revoked", "0a1b2c3d" * 4 + "-us12"),
        ("twilio: {}, and it fails", "SK" + "0a1b2c3d" * 4),
        ("DATABASE_URL=postgres://app:{}@db.internal/prod", "s3cr@t"),
        ("curl -H 'Authorization: Bearer {}' localhost", "abcd1234efgh5678ijkl"),
        ("my wifi password is {}", "hunter2!"),
        ("my wifi password is {} and the network is Attic", "sunflower"),
        ("The wifi password, which Bo changed last week, is {}.", "hunter2"),
        ("wifi pw at mum's place: {}", "Tr0ub4dor&3"),
        ("{} is my router password", "kettle99"),
        ("i changed the password to {} yesterday", "kettle99"),
        ("log in with password {} and tell me", "kettle99"),
        ('the password is "{}", all lower case', "open sesame"),
        ("my passphrase is {}. Is it strong?", "correct horse battery staple"),
        ("DB_PASSWORD={}\nDB_PORT=5432", "swordfish"),
        ('{{"dbPassword": "{}", "port": 1}}', "swordfish"),
        ("my api key for the weather thing is {}", "9f8e7d6c5b4a39281706"),
        ("my PIN is {}, the door code is the same", "4821"),
        ("**Password:** {}", "kettle99"),
        ("card {} expires in May", "4111 1111 1111 1111"),
    ],
)
def test_a_secret_is_masked_and_the_rest_stays(text, secret):
    assert masked(text.format(secret)) == text.format("[secret]")


@pytest.mark.parametrize(
    "text",
    [
        "The password is stored in the vault.",
        "My password is too short, how do I reset it?",
        "Hash the password with argon2id before saving.",
        'password = request.form["password"]',
        "def login(user: str, password: str) -> Token:",
        "export API_KEY=$MY_KEY",
        "token = tokenizer.encode(text)",
        "The token limit is 4096 tokens.",
        "Pin the version to 1.2.3 in the lock file.",
        "commit 3f786850e387550fdab836ed7e6dc881de23001b fixed it",
        "request 123e4567-e89b-12d3-a456-426614174000 failed",
        "The secret is to rest the dough.",
        "Use sk-learn-compatible-estimators here.",
        "The password reset link is https://example.org/reset2",
    ],
)
def test_talk_about_secrets_is_left_alone(text):
    assert masked(text) == text


def test_a_known_secret_is_masked_in_any_case_or_spacing():
    assert masked("<{blue_Heron_7} --> x>, not blue", ["Blue-Heron-7"]) == "<{[secret]} --> x>, not blue"


@given(st.lists(st.sampled_from(["password", " is ", "=", '"', "\n", "a1b2c3d4", " ", "pin", ":", TOKEN])))
def test_any_text_can_be_masked(parts):
    assert TOKEN not in masked(" ".join(parts))
