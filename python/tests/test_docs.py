import doctest
import inspect
from pathlib import Path

import nbformat
from nbclient import NotebookClient

import caniwin

DOCS = Path(__file__).parents[2] / "docs"


def test_the_examples_of_the_manual_hold(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (DOCS / "python.md").read_text().replace("\n```", "\n\n```")
    examples = doctest.DocTestParser().get_doctest(page + caniwin.__doc__, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 10
    assert failed == 0


def test_the_notebook_runs_and_shows_pictures_and_progress(tmp_path):
    notebook = nbformat.read(DOCS / "tour.ipynb", as_version=4)
    # The bar is wiped at the end, so it is caught on its way to the page.
    notebook.cells.append(
        nbformat.v4.new_code_cell(
            "from IPython.utils.capture import capture_output\n"
            "with capture_output() as seen:\n"
            "    caniwin.scan([caniwin.job(caniwin.game('octal:0.6').period, timeout=0.5)])\n"
            "assert '<progress' in seen.outputs[0].data['text/html']"
        )
    )
    NotebookClient(notebook, timeout=200, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert all(output.output_type not in ("stream", "error") for output in outputs)
    pages = "".join(output.data.get("text/html", "") for output in outputs)
    for shown in ['alt="plot"', 'alt="thermograph"', "border-collapse", "n % 2 == 0"]:
        assert shown in pages


def test_users_text_stays_text():
    attack = "<script>"
    text = caniwin.Game(f"state s: text; move s = s[1:] if len(s) > 0 # {attack}")
    board = caniwin.Game("state b: board; move b[0][0] = '.' if b[0][0] != '.'")
    for shown in [text, text.table(attack), text.explain(attack), board.play([attack])]:
        assert "&lt;" in shown._repr_html_()
        assert attack not in shown._repr_html_()
        assert "><</" not in shown._repr_html_()


def test_everything_public_has_a_docstring():
    for name in caniwin.__all__:
        item = getattr(caniwin, name)
        members = [it for key, it in vars(item).items() if callable(it) and key[0] != "_"]
        assert all(inspect.getdoc(it) for it in [item, *members]), name
