import json

import pytest

from noisebench import formats
from noisebench.errors import InputError, ModelError
from noisebench.metrics import score
from noisebench.utterance import Utterance

RIGHT = '{"intent": "flight", "slots": [{"type": "city", "value": "Town0"}]}'
TRAIN = [
    *(Utterance(str(n), ("to", f"Port{n}"), ("O", "B-city"), "flight") for n in range(30)),
    Utterance("x", ("rain", "next", "week", "?"), ("O", "B-day", "I-day", "O"), "weather"),
]


@pytest.fixture
def chat(serve, monkeypatch):
    def start(content):
        server = serve(lambda request: {"choices": [{"message": {"content": content}}]})
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1/")
        return server

    return start


def test_the_request_holds_labels_examples_and_a_schema(ask, trips, chat, monkeypatch):
    server = chat(RIGHT)
    monkeypatch.setenv("OPENAI_API_KEY", "letmein")
    for train in (TRAIN, TRAIN[::-1]):
        ask("openai:tiny:1b,shots=2,temperature=null,seed=7", trips(1), examples=train.copy)
    request, again = server.requests
    assert request.body == again.body
    assert request.path == "/v1/chat/completions"
    assert request.headers["Authorization"] == "Bearer letmein"
    assert (request.body["model"], request.body["seed"]) == ("tiny:1b", 7)
    assert "temperature" not in request.body
    system, *shots, last = [message["content"] for message in request.body["messages"]]
    assert "flight, weather" in system and "city, day" in system
    assert len(shots) == 4 and last == "fly to Town0"
    rare = json.loads(shots[shots.index("rain next week ?") + 1])
    assert rare == {"intent": "weather", "slots": [{"type": "day", "value": "next week"}]}
    schema = request.body["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["intent"]["enum"] == ["flight", "weather"]


@pytest.mark.parametrize("content", [RIGHT, f"```json\n{RIGHT}\n```", f"<think>{{</think>{RIGHT}"])
def test_a_right_reply_scores(ask, trips, chat, content):
    chat(content)
    found = ask("openai:tiny", trips(1), examples=TRAIN.copy)
    assert score(trips(1), found).sentence_accuracy == 1


@pytest.mark.parametrize("content", [None, "I cannot", RIGHT[:-3], "{}", '{"intent": "flight"}'])
def test_an_unusable_reply_is_wrong_and_counted(ask, trips, chat, content, capsys):
    chat(content)
    scores = score(trips(2), ask("openai:tiny", trips(2), examples=TRAIN.copy))
    assert (scores.unusable, scores.intent_accuracy, scores.slot_f1) == (2, 0, 0)
    assert "scored as wrong: 2" in capsys.readouterr().err


def test_an_invented_value_is_a_false_positive(ask, chat):
    chat(RIGHT)
    assert ask("openai:tiny", ["fly home"], examples=TRAIN.copy)[0].strays == ("city",)


@pytest.mark.parametrize(
    ("row", "asked"),
    [
        (Utterance("1", ("hi",), intent="flight"), ["intent"]),
        (Utterance("1", ("Oslo",), ("B-city",)), ["slots"]),
    ],
)
def test_only_what_the_data_has_is_asked_for(ask, trips, chat, row, asked):
    server = chat(RIGHT)
    (found,) = ask("openai:tiny", trips(1), examples=lambda: [row])
    assert server.requests[0].body["response_format"]["json_schema"]["schema"]["required"] == asked
    assert (found.intent is None, found.tags is None) == (row.intent is None, row.tags is None)


def test_a_server_that_is_no_chat_server_stops_the_run(ask, chat):
    chat(RIGHT).answer = lambda request: {"choices": []}
    with pytest.raises(ModelError, match="not a chat completion"):
        ask("openai:tiny", ["hello"], examples=TRAIN.copy)


@pytest.mark.parametrize("model", ["openai:tiny,shots=-1", "openai:tiny,shots"])
def test_bad_settings_are_refused(ask, chat, model):
    chat(RIGHT)
    with pytest.raises(InputError):
        ask(model, ["hello"], examples=TRAIN.copy)


def test_predict_takes_its_examples_from_train(cli, trips, chat):
    server = chat(RIGHT)
    formats.write(trips(1), "in.jsonl")
    formats.write(TRAIN, "train.jsonl")
    command = ("predict", "openai:tiny", "in.jsonl", "-o", "out.jsonl")
    assert "--train" in cli(*command).err
    assert cli(*command, "--train", "train.jsonl").code == 0
    assert "Port" in str(server.requests[0].body["messages"])
