"""Journal text as HTML and as standard Markdown."""

from datetime import UTC
from html import unescape
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.story import markup
from rulesets.core.text import one_line, quote

NAMES = markup.Names({1: "K*ya <b>"}, {2: "cave"}, UTC)
PIECES = [
    "*",
    "**",
    "~~",
    "__",
    "`",
    "```",
    "\\",
    "<",
    ">",
    "> ",
    "-# ",
    "# ",
    "\n",
    " ",
    "a",
    "&",
    "<@1>",
    "<a x>",
    '"',
]
TRICKY = st.lists(st.sampled_from(PIECES)).map("".join)


def html(text):
    return markup.html(markup.blocks(text), NAMES)


def markdown(text):
    return markup.markdown(markup.blocks(text), NAMES)


@pytest.mark.parametrize(
    ("text", "page"),
    [
        ("**1 3** ~~6~~ `a<b`", "<p><b>1 3</b> <s>6</s> <code>a&lt;b</code></p>"),
        ("2 * 3 * 4, *slowly*", "<p>2 * 3 * 4, <i>slowly</i></p>"),
        ("> One\n> \n> Two\nHit\n-# Note", "<blockquote>One<br><br>Two</blockquote><p>Hit</p><small>Note</small>"),
        ("<@1> <@9> <#2> <#9>", "<p>@K*ya &lt;b&gt; @someone #cave a thread</p>"),
        ("<t:86400:R>", "<p>02 Jan 1970, 00:00</p>"),
        ("```\n**<\n```", "<pre>**&lt;</pre>"),
    ],
)
def test_the_bots_markdown_becomes_html(text, page):
    assert html(text) == page


def test_a_result_after_a_quote_is_not_drawn_into_it():
    assert markdown("**Kya**\n> One\n> Two\nHit") == "**Kya**\n\n> One  \n> Two\n\nHit"


def test_what_only_standard_markdown_reads_is_escaped():
    assert markdown("> 1. a\n> ===\n> 1.5 &lt;") == "> 1\\. a  \n> \\===  \n> 1.5 \\&lt;"
    assert markdown("![x](//e.com) <img>") == "![x\\](//e.com) \\<img>"


@given(TRICKY)
def test_any_text_gives_balanced_harmless_tags(text):
    stack = []

    class Checker(HTMLParser):
        def handle_starttag(self, tag, attrs):
            assert tag in {"p", "b", "s", "u", "i", "code", "pre", "small", "blockquote", "h3", "br"} and not attrs
            stack.extend([tag] * (tag != "br"))

        def handle_endtag(self, tag):
            assert stack.pop() == tag

    Checker().feed(html(text))
    assert not stack


@given(TRICKY.map(one_line).filter(bool))
def test_quoted_narration_reads_exactly_as_it_was_typed(typed):
    page = html("\n".join(quote(typed))).removeprefix("<blockquote>").removesuffix("</blockquote>")
    assert "<" not in page
    assert unescape(page) == typed
