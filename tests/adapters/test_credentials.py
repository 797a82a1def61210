from pathlib import Path

import pytest

from noisebench import formats
from noisebench.adapters import open_model, redact
from noisebench.errors import ModelError

SECRET = "hunter2hunter2"


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("https://me:pw@host.test:8/v1?key=k#x", "https://host.test:8/v1"),
        ("https://me:p@ss@host.test/v1", "https://host.test/v1"),
        ("https://me:p/s#s@host.test/v1", "https://host.test/v1"),
        ("https://host.test/v1?user=a@b.test&key=k", "https://host.test/v1"),
        ("rasa:http://host.test?token=t", "rasa:http://host.test"),
        ("run --api-key k --n 3", "run --api-key *** --n 3"),
        ("run --password='a b' x", "run --password=*** x"),
        ("cmd:HF_TOKEN=t run", "cmd:HF_TOKEN=*** run"),
        ("curl -H 'Authorization: Bearer t' -u a:b", "curl -H 'Authorization: Bearer ***' -u ***"),
        ("curl -H X-Api-Key:k", "curl -H X-Api-Key:***"),
        ("""run '{"secret": "s"}'""", """run '{"secret": "***"}'"""),
        ("run sk-" + "a" * 20, "run ***"),
        ("run --tokenizer bert --max-tokens 9 --passes 2 --author me", None),
        ("train bilstm+charaug+tokencut:rate=0.1 --noise keyboard:rate=0.2", None),
        ("python -u keywords.py --keyboard qwerty --no-auth --x", None),
    ],
)
def test_redaction(given, shown):
    assert redact(given) == (shown or given)


def test_a_long_command_is_redacted_quickly():
    assert redact("key-" * 20_000 + " --token t").endswith("--token ***")


def test_an_address_sends_its_credentials_and_never_shows_them(ask, trips, serve, capsys):
    def answer(request):
        return (403, request.path) if server.requests[1:] else {"predictions": [{"intent": "x"}]}

    server = serve(answer)
    url = server.url.replace("//", f"//me:{SECRET}@") + f"/nlu?key={SECRET}"
    with open_model(url) as adapter:
        assert adapter.provenance.model == f"{server.url}/nlu"
    with pytest.raises(ModelError, match=r"403.*key=\*\*\*") as error:
        ask(url, trips(), Path("journal"), batch_size=1)
    assert server.requests[0].headers["Authorization"].startswith("Basic ")
    assert SECRET not in f"{error.value}{capsys.readouterr()}{Path('journal').read_text()}"


@pytest.mark.parametrize(
    "model",
    [
        f"cmd:sh -c 'echo $1 >&2' --token {SECRET}",
        "cmd:echo $SERVICE_KEY; echo $SERVICE_KEY >&2",
        "py:leaky:predict",
        "py:leaky_import:predict",
        "api.yaml",
        "openai:tiny",
        f"htp://me:{SECRET}@localhost",
        f"http://me:{SECRET}@localhost:port",
        f"rasa:localhost:5005?token={SECRET}",
    ],
)
def test_no_failure_repeats_a_secret(cli, trips, serve, monkeypatch, model):
    server = serve(lambda request: (401, f"bad key: {request.headers['Authorization']}"))
    if SECRET not in model:
        name = {"api.yaml": "PLAIN", "openai:tiny": "OPENAI_API_KEY"}.get(model, "SERVICE_KEY")
        monkeypatch.setenv(name, SECRET)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    Path("api.yaml").write_text(
        f"url: {server.url}\nheaders: {{Authorization: '${{PLAIN}}'}}\n"
        "body: '{text}'\nreply: {intent: a}"
    )
    Path("leaky.py").write_text(f"def predict(rows): raise ValueError('{SECRET}')")
    Path("leaky_import.py").write_text(f"raise ValueError('{SECRET}')")
    formats.write(trips(), "in.jsonl")
    outcome = cli("predict", model, "in.jsonl", "-o", "out.jsonl", "--train", "in.jsonl")
    assert outcome.code == 2
    assert SECRET not in outcome.err
    assert SECRET in model or "***" in outcome.err
