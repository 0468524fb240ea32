"""The self-contained HTML report."""

from sqlroc.present.report.page import write_report

__all__ = ["write_report"]
