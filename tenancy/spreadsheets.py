"""Cells that a spreadsheet shows as text, whatever a person or an app wrote in them."""

# Some spreadsheets read the full-width forms as the signs themselves.
_FORMULA_SIGNS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")
_BREAKS = ("\t", "\r", "\n")


def safe_cell(text: str) -> str:
    """Put an apostrophe before what could run as a formula. Write the result with the `csv` module.

    Text that starts with an apostrophe gets one too, so dropping a leading one always gives the text back.
    """
    risky = text.startswith((*_BREAKS, "'")) or text.lstrip().startswith(_FORMULA_SIGNS)
    return f"'{text}" if risky else text
