"""Choosing passages for a query, on pages given to classify."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sift.models.requests import TextWanted
from sift.rules.passages import page_text
from tests.support import classify


def best(html, query, limit):
    item = {
        "url": "https://docs.python.org/3/a",
        "html": f"<title>A page</title><main>{html}</main>",
    }
    return classify([item], query=query, max_characters=limit)["results"][0]["text"]


@pytest.mark.parametrize(
    ("filler", "answer", "query"),
    [
        (
            "The harbour has {} boats in winter.",
            "Descaling a kettle takes vinegar.",
            "descale kettles",
        ),
        ("The C# compiler has {} flags.", "The C++ compiler has many.", "C++ compiler"),
        ("Le port abrite {} bateaux en hiver.", "Le détartrage se fait au vinaigre.", "DETARTRAGE"),
        ("港口在冬天停着{}艘渔船，游客很少。", "水壶里的水垢可以用白醋去除。", "如何去除水垢"),
        (
            "冬の港には{}隻の漁船が停まっています。",
            "ケトルの水垢はクエン酸で落とせます。",
            "ケトルの水垢の落とし方",
        ),
    ],
)
def test_the_answer_is_found_deep_in_a_page(filler, answer, query):
    paragraphs = [filler.format(n) for n in range(120)]
    paragraphs[90] = answer
    text = best("".join(f"<p>{p}</p>" for p in paragraphs), query, 200)
    assert answer in text and len(text) <= 200


def test_part_of_a_table_keeps_its_head_and_part_of_code_its_fences():
    rows = "".join(f"<tr><td>town{n}</td><td>{n}</td></tr>" for n in range(200))
    code = "".join(f"    value{n} = {n}\n\n" for n in range(200))
    html = f"<table><tr><th>Town</th><th>Boats</th></tr>{rows}</table><pre>start\n{code}</pre>"
    table, lines = best(html, "town150", 300), best(html, "value99", 300)
    assert table.startswith("| Town | Boats |") and "| town150 | 150 |" in table
    assert lines.startswith("```\n") and lines.endswith("\n```") and "value99 = 99" in lines


PIECES = ["a", "radon ", "語", " ", "\n", "\n\n", "```", "## ", "| a |\n| --- |\n", ". "]


@given(st.lists(st.sampled_from(PIECES), max_size=200).map("".join), st.integers(1, 120))
def test_text_never_passes_its_limit_and_slices_lose_nothing(text, limit):
    assert len(page_text(text, TextWanted(limit, "radon"))[0]) <= limit
    offset, slices = 0, []
    while offset is not None:
        piece, offset = page_text(text, TextWanted(limit, None, offset))
        slices.append(piece)
    assert "".join(slices) == text and max(map(len, slices)) <= limit


def test_a_heading_keeps_its_sharp_and_a_recipe_its_ingredients():
    steps = "".join(
        f"<p>Stir the pot for {n} minutes, and then let it rest a while.</p>" for n in range(50)
    )
    aside = '<div class="sidebar"><ul class="ingredients"><li>2 leeks</li><li>Salt</li></ul></div>'
    text = best(
        f'{aside}<article><h2>Soup in C#<a href="#s">#</a></h2>{steps}</article>', None, 9000
    )
    assert text.startswith("- 2 leeks\n- Salt\n\n## Soup in C#\n")


def test_passages_are_whole_sentences_under_their_heading_with_gaps_marked():
    filler = "".join(f"Boat {n} left at dawn. " for n in range(40))
    found = "Dr. Ames measured radon at 4.5 pCi/L in the U.S. in May."
    html = f"<h2>Air</h2>{filler}{found} {filler}<h2>Tests</h2>{filler}A radon kit helps. {filler}"
    parts = best(html, "radon", 200).split("\n\n[…]\n\n")
    assert (parts[0], parts[2]) == ("## Air", "## Tests") and len(parts) == 4
    assert found in parts[1] and "Boat" in parts[1]
    assert all(part in html and part.endswith(".") for part in parts[1::2])


def test_a_heading_alone_is_no_passage():
    filler = "".join(f"<p>Boat {n} left at dawn.</p>" for n in range(40))
    text = best(f"{filler}<h2>Radon</h2><p>It seeps up from the ground.</p>{filler}", "radon", 50)
    assert text == "## Radon\n\nIt seeps up from the ground."


def test_an_item_keeps_the_line_that_leads_into_its_list():
    filler = "".join(f"<p>Boat {n} left at dawn.</p>" for n in range(40))
    items = "".join(f"<li>thing {n}" for n in range(20))
    text = best(f"{filler}<p>Never allowed:</p><ul>{items}<li>dogs</ul>{filler}", "dogs", 40)
    assert text.startswith("Never allowed:") and "- dogs" in text
