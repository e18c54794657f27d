"""The path under which the manual first listed `Report`, for programs that use it."""

from corpuscope.findings.report import Report

__all__ = ["Report"]
