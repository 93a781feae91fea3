"""People's data: exports and imports, `/privacy`, and servers that the bot has left."""

from cogs.data.files import Files
from cogs.data.privacy import Privacy
from cogs.data.retention import Retention

__all__ = ["Files", "Privacy", "Retention"]
