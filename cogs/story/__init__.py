"""The story: posting in character, and reading it back."""

from cogs.story.reading import Reading
from cogs.story.writing import Writing

__all__ = ["Reading", "Writing"]
