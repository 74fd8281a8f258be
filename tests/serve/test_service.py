import asyncio
import http.client
import json
import os
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

import sfda_spacy
from sfda_spacy.cli import app
from sfda_spacy.core.records import Record
from sfda_spacy.serve.app import Batcher, create_app
from sfda_spacy.workflows.annotate.annotator import Annotator


@pytest.fixture(scope="module")
def annotator():
    return Annotator("clinical", ["fever"])


@pytest.fixture(scope="module")
def client(annotator):
    with TestClient(create_app(annotator, max_bytes=200_000)) as client:
        yield client


def test_answers_are_those_of_annotate(client, annotator):
    notes = [{"id": "a", "text": "No fever since May 2019.", "ward": 3}, "<p>Fever \u00e9</p>"]
    wanted = sfda_spacy.annotate(annotator.nlp, notes, terms=["fever"])
    found = client.post("/annotate", content=json.dumps(notes)).json()
    assert found == json.loads(json.dumps(wanted))
    assert [record["spans"][0]["status"] for record in found] == ["absent", "present"]
    assert client.post("/annotate", json=[]).json() == []


def test_health_and_the_openapi_page(client):
    assert "assertion" in client.get("/health").json()["tasks"]
    assert "requestBody" in client.get("/openapi.json").json()["paths"]["/annotate"]["post"]
    page = client.get("/docs").text
    assert "POST /annotate" in page
    assert not re.search("<script|https?://", page)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "LocalHost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "site.example:8000"}, 403),
        ({"Host": "127.0.0.1.site.example"}, 403),
        ({"Origin": "https://site.example"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_other_sites_are_not_answered_on_loopback(annotator, headers, status):
    with TestClient(create_app(annotator), "http://127.0.0.1:8000") as local:
        assert local.post("/annotate", json=["Fever."], headers=headers).status_code == status
        for path in ("/health", "/docs", "/openapi.json"):
            assert local.get(path, headers=headers).status_code == status


def test_proxy_may_pass_on_its_own_name_with_a_token(annotator):
    headers = {"Host": "nlp.example", "Authorization": "Bearer sesame"}
    with TestClient(create_app(annotator, "sesame"), "http://127.0.0.1:8000") as local:
        assert local.post("/annotate", json=["Fever."], headers=headers).status_code == 200


def test_nan_comes_back_as_null(client):
    assert client.post("/annotate", content='[{"text": "a", "bmi": NaN}]').json()[0]["bmi"] is None


def test_short_request_does_not_wait_for_a_long_one(annotator):
    started, answered = threading.Event(), threading.Event()

    def label(records):
        started.set()
        assert answered.wait(10)
        return records

    service = create_app(annotator, for_long=SimpleNamespace(label=label))
    with TestClient(service) as client, ThreadPoolExecutor(1) as pool:
        long = pool.submit(client.post, "/annotate", json=["word " * 30_000])
        assert started.wait(10)
        assert client.post("/annotate", json=["No fever."]).json()[0]["spans"][0]["negated"]
        answered.set()
        assert long.result().status_code == 200


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'["Zyxquist', 400, "not JSON"),
        (b'["Zyxquist\xff"]', 400, "UTF-8"),
        (b"[" * 100_000, 400, "not JSON"),
        (b'{"text": "Zyxquist"}', 422, "not a list"),
        (b'["a", {"Zyxquist": "fever"}]', 422, "row 2"),
        (b'["Zyxquist \\ud800"]', 422, "invalid Unicode"),
        (b'[{"text": "Zyxquist", "dose": 1e999}]', 422, "too large"),
        (b'[{"text": 7}]', 422, "not a string"),
        (b'[{"text": "Zyxquist", "spans": [{"start": 2, "end": 99}]}]', 422, "row 1"),
        (b'["Zyxquist"' + b" " * 200_000 + b"]", 413, "200,000 bytes"),
        (iter([b'["Zyxquist"', b" " * 200_000, b"]"]), 413, "200,000 bytes"),
    ],
    ids=range(11),
)
def test_bad_input_gets_its_cause_and_no_quote(client, body, status, cause):
    answer = client.post("/annotate", content=body)
    assert (answer.status_code, cause in answer.json()["detail"]) == (status, True)
    assert "Zyxquist" not in answer.text


def test_failure_inside_the_pipeline_shows_no_text(annotator, monkeypatch, capsys):
    monkeypatch.setattr(annotator, "label", lambda records: int(records[0].text))
    with TestClient(create_app(annotator)) as client:
        answer = client.post("/annotate", json=["Zyxquist"])
    assert answer.status_code == 500
    assert "Zyxquist" not in answer.text + capsys.readouterr().err


def test_waiting_requests_share_a_batch_and_one_fault_fails_only_its_own():
    sizes, arrived = [], threading.Event()

    def label(records):
        arrived.wait(10)
        sizes.append(len(records))
        return [Record(str(int(record.text))) for record in records]

    async def ask():
        batcher = Batcher(label)
        asked = [asyncio.create_task(batcher.label([Record(text)])) for text in ("1", "x", "3")]
        await asyncio.sleep(0)
        arrived.set()
        return await asyncio.gather(*asked, return_exceptions=True)

    first, second, third = asyncio.run(ask())
    assert (first, type(second), third) == ([Record("1")], ValueError, [Record("3")])
    assert sizes[0] == 3


def test_address_that_others_can_reach_needs_a_token(monkeypatch):
    monkeypatch.delenv("SFDA_TOKEN", raising=False)
    result = CliRunner().invoke(app, ["serve", "no-such-pipeline", "--host", "0.0.0.0"])
    assert (result.exit_code, "needs a token" in result.stderr) == (1, True)


def test_real_server_checks_the_token_answers_all_and_logs_no_text(tmp_path):
    (tmp_path / "terms.txt").write_text("fever")
    command = ["serve", "clinical", "--terms", tmp_path / "terms.txt", "--port", "0"]
    server = subprocess.Popen(
        [sys.executable, "-m", "sfda_spacy", *command],
        env=os.environ | {"SFDA_TOKEN": "sesame"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    try:
        port = int(re.search(r"http://127\.0\.0\.1:(\d+)", server.stdout.readline())[1])

        def post(number, token="sesame", **headers):
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
            body = json.dumps([{"id": str(number), "text": "Zyxquist denies fever."}])
            headers |= {"Authorization": f"Bearer {token}"}
            connection.request("POST", "/annotate?name=Zyxquist", body, headers)
            answer = connection.getresponse()
            return answer.status, json.loads(answer.read())

        assert post(0, "wrong")[0] == 401
        # The answer comes although the promised body never does.
        assert post(0, **{"Content-Length": str(10**10)})[0] == 413
        with ThreadPoolExecutor(32) as pool:
            answers = list(pool.map(post, range(64)))
        assert [body[0]["id"] for _, body in answers] == list(map(str, range(64)))
    finally:
        server.terminate()
        log = server.communicate()[0]
    assert "Zyxquist" not in log
