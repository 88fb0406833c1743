"""The example notebook, in a real Jupyter kernel that has no ipywidgets."""

import json
from pathlib import Path

from jupyter_client.manager import start_new_kernel

NOTEBOOK = Path(__file__).parents[2] / "examples" / "notebook.ipynb"
NO_WIDGETS = 'import sys; sys.modules["ipywidgets"] = None'


def test_the_example_notebook_runs_and_shows_its_answers(tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("CGTKB_DIR", str(tiny))
    for name in "IPYTHONDIR", "JUPYTER_DATA_DIR":
        monkeypatch.setenv(name, str(tmp_path))
    cells = json.loads(NOTEBOOK.read_text(encoding="utf-8"))["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    manager, kernel = start_new_kernel(startup_timeout=180)
    messages = []
    try:
        for cell in NO_WIDGETS, *code:
            reply = kernel.execute_interactive(cell, timeout=180, output_hook=messages.append)
            assert reply["content"].get("evalue") is None
    finally:
        kernel.stop_channels()
        manager.shutdown_kernel(now=True)
    shown = [each["content"]["data"] for each in messages if each["msg_type"] == "execute_result"]
    position, group, form, label, joined, counterexample, figure = shown
    assert "stored" in position["text/markdown"]
    assert all("$" in each["text/markdown"] for each in (position, group, form))
    assert "16.10" in label["text/plain"]
    assert "[8]" in joined["text/plain"]
    assert "{2,3}" in counterexample["text/plain"]
    assert "<svg" in figure["image/svg+xml"]
