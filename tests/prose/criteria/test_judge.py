"""What blocks, what warns and what passes. Square brackets mark the words a finding points at."""

import random
import subprocess
import sys
import unicodedata

import pytest

from plangate.prose.criteria import context_words, judge, prefilter, vague_words

BLOCKED = """
[works correctly]
It [works]
Everything [works as expected].
The invoice screen should [work properly]
Make sure it [works]
Coupon entry is [fully set up and working]
Refunds and payouts [work correctly] on all platforms
OAuth sign-in [works]
Avatars [render correctly]
[Done]
[TBD]
[N/A]
[TODO]: decide later
[To be determined]
[Criterion] 2
[???]
Milestone 4 is [finished]
All requirements are [met]
[Handles] edge cases
The code is [clean and maintainable]
The booking form is [easy to use]
[Good] user experience
[Intuitive] date picker
[Proper] error handling
The gallery [loads quickly]
Latency is [acceptable] under heavy load
Performance is [improved]
The invoice module is [well-factored]
The pricing page looks [great]
"""

WARNED = """
Responds with 409 and a [helpful] explanation
The wizard has three steps and is [intuitive]
All tests pass and everything [works correctly]
The code is [clean] and the tests pass
Exports invoices [quickly]
[Easily] add notes
[Helpful] hint shown
Existing features still [work]
Export to archived folders [works correctly]
Checkout form [works] on mobile
Nested coupon group discounts [work]
CHANGELOG.md [finished]
Missing avatars are [handled gracefully]
Document caching [best practices]
Shows an [appropriate] message
No [noticeable] flicker
The grid is [responsive]
The toolbar feels [native] on macOS
The ledger [accurately reflects] refunds
Invoice screen displays totals [correctly]
Copes with expired coupons [gracefully]
Invoice rows [maintain proper] alignment
Export dialog gives shoppers [meaningful] feedback on failed uploads
Prices are [formatted readably]
Checkout errors surface [usefully]
Coupon lookup by customer still [works]
Image weight is [reduced]
Payout [functions are properly typed]
[Fast] checkout
"""

PASSED = """
Correctly answers 410 for a deleted invoice
The crate builds cleanly
Lint is clean
Works without a network connection
Works on Python 3.12
Search works: "cafe" finds "café"
npm install works
`make lint` clean
The --base flag works
The gallery loads quickly (under 2 s)
Tests pass
Status is done
The card moves to Done
Mark the task as done
Completed tasks are displayed
Clear all errors
The user is verified
Retry logic implemented
The spinner hides once the upload is complete
A fast-forward merge is refused
Happy path tested
Export the helper functions
List the remaining work
The toast reads "Works correctly"
Todo list is sorted by date
TODO: assert that `total` equals 12
Add an index for faster lookups
The README explains how billing works
The resolver looks up the alias
The icon looks identical in both themes
Quick filters
Fast mode skips the thumbnails
The orders route is accessible
The response is well-formed
Smooth zoom (ease-in curve)
Supports multiple users
"""

BLOCKED_ABROAD = """
[Funciona correctamente]
El inicio de sesión [funciona como se espera].
Debe [funcionar bien] en todos los navegadores
[Hecho]
[Funciona corretamente]
A aplicação [funciona conforme o esperado]
[Concluído]
[Hoạt động đúng]
Chức năng đăng nhập [hoạt động bình thường]
Mọi thứ [hoạt động như mong đợi].
[Chạy ổn]
[Hoàn thành]
[正常工作]
登录功能[正常运行]。
API [運作正常]
[一切正常]
[待定]
"""

PASSED_ABROAD = """
Devuelve 404 si la factura no existe
Funciona sin conexión
Sin conexión el mapa funciona bien
El botón antiguo no funciona
A rota /saldo retorna 200
Trả về 401 khi mật khẩu sai
Khi mất mạng ứng dụng hoạt động bình thường
密码错误时返回401
断网时正常工作
Funziona correttamente
Fonctionne correctement
Das System ist robust
Une interface intuitive et simple
Работает правильно
アプリの機能正常
"""


def verdict(text: str) -> tuple[bool, str] | None:
    """Return whether `text` blocks, and the text with the offending words in brackets."""
    found = judge(text)
    if found is None:
        return None
    start, end = found.start, found.end
    return found.blocks, f"{text[:start]}[{text[start:end]}]{text[end:]}"


def unmarked(marked: str) -> str:
    return marked.replace("[", "").replace("]", "")


def lines(table: str) -> list[str]:
    return table.strip().splitlines()


def spellings(text: str) -> set[str]:
    """Return `text` composed, decomposed, and typed without accents."""
    decomposed = unicodedata.normalize("NFD", text)
    bare = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return {text, decomposed, bare.replace("đ", "d")}


@pytest.mark.parametrize("marked", lines(BLOCKED))
def test_a_criterion_with_nothing_to_observe_blocks(marked):
    assert verdict(unmarked(marked)) == (True, marked)


@pytest.mark.parametrize("marked", lines(WARNED))
def test_an_arguable_criterion_only_warns(marked):
    assert verdict(unmarked(marked)) == (False, marked)


@pytest.mark.parametrize("text", lines(PASSED))
def test_a_soft_word_is_harmless_when_a_check_remains(text):
    assert judge(text) is None


@pytest.mark.parametrize("marked", lines(BLOCKED_ABROAD))
def test_plain_equivalents_block_however_they_are_typed(marked):
    for spelling in spellings(marked):
        assert verdict(unmarked(spelling)) == (True, spelling)


@pytest.mark.parametrize("text", lines(PASSED_ABROAD))
def test_other_text_is_never_faulted_for_its_language(text):
    assert {judge(spelling) for spelling in spellings(text)} == {None}


@pytest.mark.parametrize(
    "dress",
    [
        "- [ ] {}",
        "- [x] {}",
        "**{}**",
        '"{}"',
        "AC-2: {}",
        "3. {}",
        "\ufeff {}\r\n",
        "{}!",
        "✅ {}",
    ],
)
@pytest.mark.parametrize("case", [str.lower, str.upper, str.title])
@pytest.mark.parametrize("claim", ["works as expected", "funciona bien", "tbd"])
def test_markup_and_letter_case_change_nothing(dress, case, claim):
    assert verdict(dress.format(case(claim))) == (True, dress.format(f"[{case(claim)}]"))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("TBD", "write the check"),
        ("It works", "an action and its result"),
        ("Phase 3 done", "what exists or passes"),
        ("Avatars render correctly", "the expected result"),
        ("Sync is fast", "a number"),
        ("The UI is elegant", "what a reviewer would see"),
    ],
)
def test_the_help_fits_the_fault_and_its_example_passes(text, advice):
    found = judge(text)
    assert advice in found.help
    assert judge(found.help.split('"')[1]) is None


def test_the_prefilter_lets_every_soft_word_and_phrase_through():
    entries = [entry.replace("-", " ") for entry in vague_words.SOFT | vague_words.PLACEHOLDERS]
    assert [
        entry for entry in entries if not prefilter.may_be_soft(prefilter.rough_words(entry))
    ] == []


def test_any_text_gets_a_verdict_that_points_at_something():
    rng = random.Random(7)
    pieces = sorted(
        vague_words.SOFT
        | vague_words.PLACEHOLDERS
        | context_words.PHRASES
        | context_words.DETERMINERS
    )
    pieces += [*"`\"'“”()*,.:;-/\n\0\ud800İ\u0301", "12", "and", "正常", "工作", "funciona"] * 12
    for _ in range(10_000):
        chosen = rng.choices(pieces, k=rng.randint(0, 7))
        text = "".join(piece + rng.choice(["", " ", " "]) for piece in chosen).replace("-", " ", 2)
        if found := judge(text):
            assert 0 <= found.start < found.end <= len(text), text


@pytest.mark.parametrize(
    "text", ["", " \n", "works and " * 100_000], ids=["empty", "blank", "huge"]
)
def test_blank_and_huge_text_is_not_judged(text):
    assert judge(text) is None


def test_a_sound_criterion_loads_no_parser():
    script = (
        "import sys; from plangate.prose.criteria import judge; judge('GET /ping returns 204');"
        "print(*sorted(name.rpartition('.')[2] for name in sys.modules if '.criteria.' in name))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert loaded.split() == ["judgement", "prefilter", "vague_words"]
