"""Cells for files that spreadsheets will open."""


def text_cell(text: str) -> str:
    """Users' text, with an apostrophe before it if a spreadsheet would take it for a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r", "'")) else text
