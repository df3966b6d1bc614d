"""All that a family has made, as a whole: backing it up, restoring it and erasing it."""

from eha.family.erasing import erase
from eha.family.packing import MOST_BACKUP_BYTES, backup
from eha.family.restoring import Restored, restore

__all__ = ["MOST_BACKUP_BYTES", "Restored", "backup", "erase", "restore"]
