"""Operators' tasks on the whole database: backup, restore, Citus and the audit of every log."""
