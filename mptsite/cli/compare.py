import json

import click

from mptsite.cli import files
from scoring.engine.errors import InputError
from scoring.engine.flags import MAX_CHARACTERS
from scoring.engine.sequences import lcs
from scoring.engine.sequences.slips import align, as_text, slips
from scoring.engine.sequences.symbols import Keep, Symbols, uniform


# A text may start with a minus sign.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("text1")
@click.argument("text2")
@click.option("--keep-spaces", is_flag=True, help="Compare the texts as they are, with case and punctuation too.")
@click.option(
    "--keep", type=click.Choice([each.value for each in Keep]), multiple=True, help="Keep only this. May be repeated."
)
@click.option(
    "--symbols", type=click.Choice([each.value for each in Symbols]), default=Symbols.GRAPHEMES.value, show_default=True
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def compare(text1: str, text2: str, keep_spaces: bool, keep: tuple[str, ...], symbols: str, as_json: bool) -> None:
    """Compare two texts by their longest common subsequence. Slips are those of TEXT1, with TEXT2 as the true one."""
    for name, text in (("TEXT1", text1), ("TEXT2", text2)):
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"{name} is longer than {MAX_CHARACTERS:,} characters.")
        if text != text.encode(errors="replace").decode():
            raise InputError(f"{name} is not text in the terminal's encoding.")
    kept = list(Keep) if keep_spaces else list(map(Keep, keep))
    first, second = (uniform(text, Symbols(symbols), kept) for text in (text1, text2))
    comparison, alignment = lcs.compare(first.symbols, second.symbols), align(first, second)
    common = [first.symbols[at] for at, _ in lcs.common_places(first.symbols, second.symbols)]
    figures = {
        "lcs": ("" if symbols == Symbols.GRAPHEMES else " ").join(common),
        "length": comparison.length,
        "nsimilarity": comparison.nsimilarity,
        "dissimilarity": comparison.dissimilarity,
        "ndissimilarity": comparison.ndissimilarity,
        "alignment": as_text(alignment),
    }
    named = [str(slip) for slip in slips(alignment)]
    if as_json:
        lines = [json.dumps({**figures, "slips": named}, ensure_ascii=False)]
    else:
        rows = [*figures.items(), *(("slip", slip) for slip in named)]
        lines = [f"{name:<16}{round(value, 4) if isinstance(value, float) else value}" for name, value in rows]
    files.write_whole(None, (f"{line}\n" for line in lines))
