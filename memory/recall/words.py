"""The terms that keyword search matches on, and how well the built-in embedder can read a text."""

import re
import threading
import unicodedata
from collections.abc import Callable
from enum import Enum, auto
from itertools import pairwise

import Stemmer

_HAN = "\u3005\u3400-\u9fff\U00020000-\U0003134f"
# Han, kana, Thai, Lao, Burmese and Khmer have no spaces, and Korean joins its particles to the word.
_UNSPACED = f"{_HAN}\u3041-\u3096\u30a1-\u30fa\u30fc\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\uac00-\ud7a3"
# The vowel signs of Indian scripts are part of a word, though not to `\w`.
_RUN = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0970-\u0dff])+)")
_IS_HAN = re.compile(f"[{_HAN}]").match
_ONLY_HIRAGANA = re.compile("[\u3041-\u3096]+").fullmatch
# Latin, Greek and Cyrillic accents, and Hebrew and Arabic vowel points: people type with and without them.
_ACCENTS = re.compile("[\u0300-\u036f\u05b0-\u05bd\u064b-\u0652]")
_CYRILLIC = re.compile("[а-я]").match
_COMMON = frozenset(
    """a about after again all also am an and any are as at be because been before being both but by can
    could d did didn do does doesn doing don each for from had has have having he her here hers him his how
    i if in into is isn it its just ll m me might more most much my myself no nor not of off on onto or
    other our out over own please re s she should so some such t than that the their them then there these
    they this those to too up us ve very was we were what when where which while who whom whose why will
    with would you your
    а в вы где и из как ли меня мне мои моя мы на не о он она по с у что это я
    das dem den der ein eine es ich ist mein meine mit und wie wo zu
    con de del el en la las los mi por que se un una y yo
    au des du est et j je l le les ma mes mon pour une
    的 了 是 我 你 他 她 它 们 在 有 和 吗 呢 吧 什 么 哪 这 那 个 一 不 很 也 都 私 何
    我的 我们 我是 我在 什么 怎么 一个 一下 可以 私は 私の""".split()  # noqa: SIM905
)


class _Stemmers(threading.local):
    """A stemmer can't be shared between threads. Its cache is off, since it would keep people's words."""

    def __init__(self) -> None:
        self.english, self.russian = Stemmer.Stemmer("english", 0), Stemmer.Stemmer("russian", 0)


_stemmers = _Stemmers()


def terms_of(text: str) -> list[str]:
    """Stemmed words. Scripts without spaces give overlapping pairs of characters, and single Han ones."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    terms: list[str] = []
    for unspaced, word in _RUN.findall(text.casefold()):
        if unspaced:
            terms += _pieces(unspaced)
        elif word not in _COMMON:
            terms.append((_stemmers.russian if _CYRILLIC(word) else _stemmers.english).stemWord(word))
    return terms


def _pieces(run: str) -> list[str]:
    pairs = [first + second for first, second in pairwise(run)]
    singles = [character for character in run if _IS_HAN(character) or not pairs]
    # Among other characters, hiragana are mostly endings and particles.
    grammar = set() if _ONLY_HIRAGANA(run) else set(filter(_ONLY_HIRAGANA, pairs))
    return [piece for piece in pairs + singles if piece not in _COMMON and piece not in grammar]


class Language(Enum):
    ENGLISH = auto()
    OTHER_LATIN = auto()
    OTHER_SCRIPT = auto()


_LATIN_WORD = re.compile("[a-z\u00df-\u024f\u1e00-\u1eff]+")
_OTHER_LETTER = re.compile("[^\\W\\d_a-z\u00df-\u024f\u1e00-\u1eff]")
_ENGLISH = frozenset(
    """about and any are can could does for from have help how it my of our please should some that the this
    to what when where which who why with would you""".split()  # noqa: SIM905
)
_NOT_ENGLISH = frozenset(
    """ich ist mein meine und wie wo der das ein eine für que qué el la los las mi un una para por como cómo
    je le les est une des pour mon quel quelle il di che qual uma meu minha het een ik mijn""".split()  # noqa: SIM905
)


def language_of(text: str, knows: Callable[[str], bool]) -> Language:
    """`knows` says whether a word is in an English vocabulary."""
    text = text.casefold()
    words = _LATIN_WORD.findall(text)
    if not any(map(str.isalnum, text)):
        return Language.OTHER_SCRIPT
    if not text.isascii() and 2 * len(_OTHER_LETTER.findall(text)) > sum(map(len, words)):
        return Language.OTHER_SCRIPT
    if len(words) < 2 or not _ENGLISH.isdisjoint(words):
        return Language.ENGLISH
    strange = sum(word in _NOT_ENGLISH or not knows(word) for word in words)
    return Language.OTHER_LATIN if 2 * strange > len(words) else Language.ENGLISH
