"""Measuring judges and fitting the embedded one."""
