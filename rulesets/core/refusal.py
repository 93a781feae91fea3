"""Reasons for saying no. A refusal changes nothing, and its sentence tells the person what to do instead."""


class Refusal(Exception):
    """Shown privately as Markdown, so any user's text in it must have passed through `text.plain`."""


class NoMatch(Refusal):
    """A typed name fits nothing, or several things."""
