"""The built-in worlds."""

from synth.domains.tool_use.worlds.airline import AIRLINE
from synth.domains.tool_use.worlds.calendar import CALENDAR
from synth.domains.tool_use.worlds.drive import DRIVE
from synth.domains.tool_use.worlds.research import RESEARCH
from synth.domains.tool_use.worlds.shop import SHOP

WORLDS = (AIRLINE, CALENDAR, DRIVE, RESEARCH, SHOP)
