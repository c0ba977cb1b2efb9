import csv

import pytest

from qrvet.model.reading.labelled import ListRequest, read_labelled
from support.cli import json_lines
from support.web import app_client, command

REPORTS = [
    ("https://a.example/x;=cmd|'/c calc'!A1,@SUM(1)", "malicious"),
    ("https://b.example/", "malicious"),
    ("https://b.example/", "benign"),
    ("https://c.example/", "malicious"),
    ("https://d.example/", "malicious"),
]


@pytest.fixture
def reviewed(data_dir):
    with app_client(data_dir) as client:
        for url, label in REPORTS:
            assert client.post("/v1/reports", json={"url": url, "label": label}).status_code == 201
    assert command("reports", "accept", 1, 2, 3).exit_code == 0
    assert command("reports", "reject", 4).exit_code == 0


def test_pending_reports_are_shown_defanged(reviewed):
    assert [report["id"] for report in json_lines(command("reports", "show", "--json").stdout)] == [5]
    assert "hxxps://d[.]example/" in command("reports", "show").stdout
    assert "no report 6" in command("reports", "accept", 5, 6).stderr


def test_accepted_reports_export_as_a_training_list_with_no_formula(reviewed, tmp_path):
    path = tmp_path / "reports.csv"
    assert command("reports", "export", path).exit_code == 0
    assert path.read_text() == command("reports", "export").stdout
    assert "--force" in command("reports", "export", path).stderr
    labelled = read_labelled(ListRequest([path]))
    assert dict(zip(labelled.urls, labelled.malicious, strict=True)) == {
        REPORTS[0][0].replace(" ", "%20"): True,
        "https://b.example/": False,
    }
    for separator in ",;\t":
        cells = [cell for row in csv.reader(path.read_text().splitlines(), delimiter=separator) for cell in row]
        assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)
