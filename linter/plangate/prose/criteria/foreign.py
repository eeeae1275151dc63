"""The plain equivalents of "works correctly" in Spanish, Portuguese, Vietnamese and Chinese."""

import re
import unicodedata
from bisect import bisect_right
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from plangate.prose.criteria import judgement as faults
from plangate.prose.criteria import markup, prefilter
from plangate.prose.criteria.judgement import Judgement


class Language(NamedTuple):
    """Verbose patterns over lower-case text without accents, in which "_" stands for a space."""

    claim: str  # "works correctly", which a short subject may precede
    anywhere: str  # "on all platforms", which may follow it
    alone: str  # "done": vague only as the whole criterion
    check: str  # a condition or a result; a subject that has one is not vague


_SPANISH_AND_PORTUGUESE = Language(
    claim=r"""\b funcionami?ento_correc?to | \b funcion(a[nmr]? | ando | e[nm]?)
        (_(muy_ | muito_)? (bien | bem | normal | direito | s[ie][nm]_problemas
        | (correc?ta | ade[cq]uada | apropr?iada | perfe[ci]ta | normal | de[bv]ida)mente
        | de_(forma | manera | maneira)_(correc?ta | ade[cq]uada | esperada)
        | (como | conforme | segun)_((se | lo | o)_)? (espera(ba | do)? | previsto | debe(ria)?
        | deveria)))?""",
    anywhere=r"_e[nm]_tod[oa]s_l?[oa]s_\w+",
    alone=r"""(t[ou]do_(esta_)?)? (hecho | listo | terminado | completado | feito | concluido)
        | t[ou]do_(esta_)? (bien | bem | correc?to | certo | pronto) | (por | a)_definir
        | pendiente""",
    check=r"""\b([cq]uando | si | se | sin | sem | no(?=_$) | nao | tras | apos | despues | depois
        | antes | como | d?onde | devuelve | retorna | devolve | muestra | mostra | exibe | explica
        | pruebas? | test\w* | pasan? | passam? | sigue | continua | npm | docker)\b""",
)
_VIETNAMESE = Language(
    claim=r"""\b (hoat_dong | chay | lam_viec | van_hanh)_(mot_cach_ | rat_)?
        (dung(_cach | _dan)? | tot | chinh_xac | binh_thuong | on(_dinh)? | muot(_ma)? | tron_tru
        | duoc | ok | (dung_)? (nhu_)? (mong_doi | mong_muon | ky_vong | du_kien | yeu_cau))
        | \b (no | deu | moi_thu | tinh_nang | chuc_nang)_hoat_dong""",
    anywhere=r"_tren_(moi | tat_ca)(_\w+){1,3}",
    alone=r"(da_)? (xong | hoan_thanh | hoan_tat) | moi_thu_(deu_)? (on | tot) | hoat_dong",
    check=r"""\b(khi | neu | khong | sau | truoc | tra_ve | test\w* | kiem_thu | lenh
        | npm | docker)\b""",
)
_CHINESE = Language(
    claim="""(正常 | 正[确確] | 按照?[预預]期 | 如[预預]期) 地?
        (工作 | [运運][行作转轉] | 使用 | 可用)
        | (工作 | [运運][行作转轉] | 功能 | 一切 | 表[现現]) [都均]?
        (正常 | 良好 | 正[确確] | 符合[预預]期 | 如[预預]期)""",
    anywhere="了 | 即可",
    alone="""已?完成了? | 已[实實][现現] | 待定 | 待[补補]充 | 正常 | [没沒]有?[问問][题題]
        | 符合[预預]期""",
    # Kana mark Japanese, which shares some of the words above.
    check=r"""[时時后後当當若不无無仍\u3040-\u30ff] | 如果 | 返回 | [显顯]示 | [输輸]出 | 通[过過]
        | [测測][试試] | 命令""",
)

_SUBJECT_WORDS = 7
_SUBJECT_IDEOGRAPHS = 10
_ACCENTS = re.compile("[\u0300-\u036f]")


def judge(text: str) -> Judgement | None:
    """Block a short subject followed by a bare claim of success; leave all else alone."""
    first, last = markup.bounds(text)
    folded = _fold(text[first:last])
    for language in _candidates(folded):
        if span := _empty_claim(folded, language):
            ends = list(accumulate(len(_fold(letter)) for letter in text[first:last]))
            start, end = (first + bisect_right(ends, offset) for offset in span)
            return Judgement(True, start, end, *faults.NO_OUTCOME)
    return None


def _fold(text: str) -> str:
    """Drop case and accents, however they were composed."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text.lower())).replace("đ", "d")


def _ideographs(text: str) -> int:
    """Count the ideographs. A pattern for their range would take a millisecond to compile."""
    return sum("\u4e00" <= letter <= "\u9fff" for letter in text)


def _candidates(folded: str) -> tuple[Language, ...]:
    if _ideographs(folded):
        return (_CHINESE,)
    known = not prefilter.FOREIGN.isdisjoint(prefilter.rough_words(folded))
    return (_SPANISH_AND_PORTUGUESE, _VIETNAMESE) if known else ()


def _empty_claim(folded: str, language: Language) -> tuple[int, int] | None:
    claim, check = _compile(language)
    found = claim.search(folded)
    if not found:
        return None
    if found["alone"]:
        return found.span("alone")
    subject = folded[: found.start()]
    return found.span("claim") if _is_topic(subject) and not check.search(subject) else None


@cache
def _compile(language: Language) -> tuple[re.Pattern[str], re.Pattern[str]]:
    claim, anywhere, alone, check = (part.replace("_", r"\s+") for part in language)
    whole = rf"(^(?P<alone>{alone}) | (?P<claim>{claim}) ({anywhere})?) $"
    return re.compile(whole, re.VERBOSE), re.compile(check, re.VERBOSE)


def _is_topic(subject: str) -> bool:
    """Tell whether the subject is a few plain words, with no number or code."""
    words = subject.split()
    plain = all(word.replace("-", "").isalpha() for word in words)
    short = len(words) <= _SUBJECT_WORDS and _ideographs(subject) <= _SUBJECT_IDEOGRAPHS
    return plain and short
