"""Widgets, session state and background work that the pages share."""
