"""What the printed and the HTML report say. `study` asks the macros, and the other modules put the answers in words."""

from sqlroc.present.findings.study import Evaluated

__all__ = ["Evaluated"]
