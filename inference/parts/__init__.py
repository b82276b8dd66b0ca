"""Eyes, tear lines, lashes, teeth, gums and tongue: built from anatomical measurements, fitted to any skin."""

from .fit import PART_NAMES, fit_parts, part_topologies

__all__ = ["PART_NAMES", "fit_parts", "part_topologies"]
